import { screen, waitFor, within } from "@testing-library/react";
import type { LoopDetail, Question } from "@/api/evolve";
import { openConsole, refusal, type Replies } from "@/testing/console";
import { aPolicy } from "@/testing/samples";

const RUN: LoopDetail = {
  run: 1,
  status: "running",
  activity: "collecting",
  last_error: null,
  lost_episodes: 0,
  policy: "10/bc/best",
  env: null,
  seed: 0,
  max_episodes: 10000,
  created_at_ms: 1,
  stats: null,
  metrics: [],
  questions: [],
};

function repliesWith(runs: LoopDetail[]): Replies {
  return {
    "GET /api/stages": [],
    "GET /api/evolve": runs,
    "GET /api/evolve/1": runs[0] ?? RUN,
    "GET /api/policies": [aPolicy("10/bc/best"), aPolicy("10/bc/latest"), aPolicy("teacher:tree", "teacher")],
  };
}

test("a refused start keeps the dialog open with the cause, and an accepted one opens the run", async () => {
  const replies = repliesWith([]);
  replies["POST /api/evolve"] = refusal(400, "bad_setting", "config, line 2: there is no setting 'x'.");
  const { user, posts, address } = openConsole("/evolve", replies, "en-US");
  await user.click(await screen.findByRole("button", { name: "Start a run" }));
  const dialog = within(screen.getByRole("dialog"));
  await user.selectOptions(await dialog.findByLabelText("Started from"), "10/bc/latest");
  await user.click(dialog.getByRole("button", { name: "Start a run" }));
  expect(await dialog.findByRole("alert")).toHaveTextContent("there is no setting 'x'");

  replies["POST /api/evolve"] = RUN;
  await user.click(dialog.getByRole("button", { name: "Start a run" }));
  await waitFor(() => expect(address()).toBe("/evolve/1"));
  expect(posts().at(-1)?.body).toEqual({ policy: "10/bc/latest", seed: 0, config: "" });
});

test("while a run holds the slot, the banner says so and no other can start", async () => {
  openConsole("/evolve", repliesWith([RUN]));
  expect(await screen.findByText("RL Loop 运行中")).toBeVisible();
  expect(screen.getByRole("button", { name: "开始运行" })).toHaveAttribute("aria-disabled", "true");
});

test("a crashed run shows its cause and can be resumed", async () => {
  const replies = repliesWith([{ ...RUN, status: "crashed", last_error: "It was killed." }]);
  replies["POST /api/evolve/1/resume"] = RUN;
  const { user, posts } = openConsole("/evolve/1", replies);
  expect(await screen.findByRole("alert")).toHaveTextContent("It was killed.");
  await user.click(screen.getByRole("button", { name: "继续" }));
  await waitFor(() => expect(posts().map(({ route }) => route)).toEqual(["POST /api/evolve/1/resume"]));
});

const MOVE = {
  step: 7,
  action: "left",
  alternative: "action 3",
  cause: "unsafe",
  sample_size: 8,
  features: { success_rate: 0.25, alternative_success_rate: 1 },
};

test.each([
  [
    "what_if",
    MOVE,
    {},
    "动作 3 更好。第 7 步左转因不安全而被排除。8 次模拟中成功 2 次，改为动作 3 则成功 8 次。",
  ],
  ["why_lost", null, {}, "没有找到能挽救这局的某一步。"],
  ["hard_positions", null, { positions: [1, 2, 3], cured: 2 }, "从这 3 个困难局面中脱险吗？ 其中 2 个能。"],
  ["held_out", null, { wins: 5, games: 9, best_wins: 6 }, "9 局中成功 5 局，best 成功 6 局：best 不变。"],
  [null, null, {}, "Why? Because."],
])(
  "a question about %s is worded in Chinese if its facts were stored",
  async (topic, move, context, words) => {
    const stored = { id: "q", type: "reflection", question: "Why?", answer: "Because.", as_expected: false };
    const questions = [{ ...stored, topic, move, context } as Question];
    openConsole("/evolve/1", repliesWith([{ ...RUN, questions }]));

    expect(await screen.findByRole("listitem")).toHaveTextContent(words);
  },
);

const IMPROVED = { ...RUN, stats: { episodes: 100, best_episode: 50 } } as LoopDetail;

test("a result is compared with the run's own copy of its start, since a name can move on", async () => {
  openConsole("/evolve/1", repliesWith([IMPROVED]));
  const link = within(await screen.findByRole("region", { name: "结果" })).getByRole<HTMLAnchorElement>(
    "link",
  );

  expect(new URL(link.href).searchParams.getAll("policy")).toEqual(["evolve/1/best", "evolve/1/start"]);
});

test("a run on a Gymnasium environment shows no policy name", async () => {
  openConsole("/evolve/1", repliesWith([{ ...IMPROVED, policy: null, env: "Taxi" }]));
  const result = await screen.findByRole("region", { name: "结果" });

  expect(result).toHaveTextContent("第 50 回合");
  expect(result).not.toHaveTextContent("evolve/");
});

test.each([0, 12])("a run shows its return and its test, and warns of %i doubtful endings", async (count) => {
  const shown = { mean_return: -123.4, success_test: "positive_reward", doubtful_endings: count };
  openConsole(
    "/evolve/1",
    repliesWith([{ ...RUN, stats: { ...IMPROVED.stats, ...shown } } as LoopDetail]),
    "en",
  );

  expect(await screen.findByRole("region", { name: "Progress" })).toHaveTextContent(
    /-123\.4.*Success test: positive_reward/,
  );
  expect(screen.queryAllByText(/^12 episodes and eval games ended early/)).toHaveLength(count ? 1 : 0);
});

test.each([
  [0, /^The run ended on an errorIt was killed.$/],
  [1, /Episode 101 had not been saved/],
  [30, /Episodes 101 to 130 had not been saved/],
])("a crash that lost %i episodes names them", async (lost_episodes, words) => {
  const run: LoopDetail = { ...IMPROVED, status: "crashed", last_error: "It was killed.", lost_episodes };
  openConsole("/evolve/1", repliesWith([run]), "en");

  expect(await screen.findByRole("alert")).toHaveTextContent(words);
});

test("only a run that is not running can be removed", async () => {
  openConsole(
    "/evolve",
    repliesWith([
      { ...RUN, run: 2 },
      { ...RUN, status: "failed" },
    ]),
    "en",
  );

  expect(await screen.findByRole("button", { name: /^Remove/ })).toHaveAccessibleName("Remove run 1");
});
