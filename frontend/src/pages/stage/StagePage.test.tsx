import { screen, within } from "@testing-library/react";
import type { Phase, StageDetail } from "@/api/types";
import { openConsole, refusal, repliesFor } from "@/testing/console";
import { ALL_ALLOWED, aRollout, aStage, IDLE, MOMENT, TRAINING } from "@/testing/samples";

const LINE = { stage_id: 10, episode: 1, timestamp_ms: MOMENT };
const metrics: StageDetail["metrics"] = {
  bc: [{ ...LINE, phase: "bc", bc_loss: 1 }],
  ppo: [{ ...LINE, phase: "ppo", ppo_loss: 2, reward_mean: 3 }],
};

function evalOf(phase: Phase) {
  return { phase, eval_id: "000000001", episode: 1, coverage: 0.5, steps: 9, created_at_ms: MOMENT };
}

async function legend() {
  const card = await screen.findByRole("region", { name: "训练指标" });
  return within(card)
    .getAllByRole("listitem")
    .map((item) => item.querySelector("strong")?.textContent);
}

test("an untrained stage has three status cards and its empty states", async () => {
  openConsole("/stages/10", repliesFor(aStage("not_started", "not_started")));

  expect(await screen.findByText("暂无训练指标")).toBeVisible();
  expect(screen.getByText("暂无评估回放")).toBeVisible();
  for (const name of ["Stage 状态", "BC 状态", "PPO 状态"]) {
    expect(screen.getByRole("region", { name })).toHaveTextContent("未开始");
  }
});

test("the chart shows the running phase, and can be switched once PPO has started", async () => {
  const stage = aStage("completed", "running", { metrics, last_eval: evalOf("bc") });
  const { user } = openConsole("/stages/10", repliesFor(stage));
  expect(await legend()).toEqual(["ppo_loss", "reward_mean"]);

  await user.click(screen.getByRole("button", { name: "BC" }));
  expect(await legend()).toEqual(["bc_loss"]);
});

test("at rest the chart shows the phase evaluated last, with no switch before PPO", async () => {
  openConsole(
    "/stages/10",
    repliesFor(aStage("completed", "not_started", { metrics, last_eval: evalOf("bc") })),
  );

  expect(await legend()).toEqual(["bc_loss"]);
  expect(screen.queryByRole("group", { name: "Phase" })).toBeNull();
});

test("the list has the current phase's games only, the best first and then the newest", async () => {
  const eval_rollouts = [
    aRollout("000000099-1", { is_best: true }),
    aRollout("000000002-1", { phase: "ppo" }),
    aRollout("000000003-1", { phase: "ppo" }),
    aRollout("000000001-4", { phase: "ppo", is_best: true }),
  ];
  openConsole("/stages/10", repliesFor(aStage("completed", "paused", { eval_rollouts })));
  const rows = (await screen.findAllByRole("row")).slice(1);

  expect(rows.map((row) => row.firstChild?.textContent)).toEqual([
    "000000001-4Best",
    "000000003-1",
    "000000002-1",
  ]);
  expect(rows[0]).toHaveTextContent("PPO42.0%--1,23442+7.50");
  expect(screen.getByRole("link", { name: "播放 000000001-4" })).toHaveAttribute(
    "href",
    "/rollouts/000000001-4?stage_id=10&phase=ppo&source=eval&created_at_ms=1700000000001",
  );
});

test("the evals come first, with no steps before the first win, and reward_mean is explained", async () => {
  const bc = [
    { episode: 0, coverage: 0.02, games: 8, wins: 0 },
    { episode: 4, coverage: 0.9, games: 8, wins: 6, steps_to_win: 1050 },
  ];
  const stage = aStage("completed", "running", { metrics, evals: { bc, ppo: [] } });
  const { user } = openConsole("/stages/10", repliesFor(stage), "en");
  const [first] = await screen.findAllByRole("figure");
  first?.focus();

  await user.keyboard("{Home}");
  expect(screen.getByRole("tooltip")).toHaveTextContent("episode 0Win rate0.0%Coverage2.0%games8");
  await user.keyboard("{End}");
  expect(screen.getByRole("tooltip")).toHaveTextContent("Win rate75.0%Coverage90.0%Steps a win1,050");
  expect(screen.getByRole("region", { name: "Training metrics" })).toHaveTextContent("It is not a score");
});

test("a cut game's coverage is marked as such, and the list says that it is not the score", async () => {
  const eval_rollouts = [
    aRollout("000000001-1", { coverage: 0.25, end_reason: "step_cap" }),
    aRollout("000000001-2", { coverage: 0.1, end_reason: "wall" }),
  ];
  openConsole("/stages/10", repliesFor(aStage("paused", "not_started", { eval_rollouts })), "en");
  const [, cut, lost] = await screen.findAllByRole("row");

  expect(cut).toHaveTextContent("cut at 25.0%Cut by the step cap");
  expect(lost).toHaveTextContent("BC10.0%Hit a wall");
  expect(screen.getByText(/cut 1 of these 2 games.*not the checkpoint's score/)).toBeVisible();
});

test("a failure shows its cause and the end of the log, as plain text", async () => {
  const probe = { ...IDLE, phase: "bc" as const, last_error: "<b>Disk full</b>" };
  const log = { "GET /api/stages/10/bc/log": { lines: ["one", "<img src=x>"] } };
  openConsole("/stages/10", { ...repliesFor(aStage("paused", "not_started", { probe })), ...log });

  expect(await screen.findByRole("log")).toHaveTextContent("one <img src=x>");
  expect(screen.getByRole("alert")).toHaveTextContent("<b>Disk full</b>");
});

test("an old failure does not hide the next step once its phase is completed", async () => {
  const probe = { ...IDLE, phase: "bc" as const, last_error: "Disk full" };
  openConsole("/stages/10", repliesFor(aStage("completed", "not_started", { probe })));

  expect(await screen.findByRole("note")).toHaveTextContent("开始 PPO");
  expect(screen.queryByRole("alert")).toBeNull();
});

test.each([
  ["running", "not_started", "eval 覆盖率达标"],
  ["paused", "not_started", "完成 BC"],
  ["completed", "running", "步数不再下降"],
  ["completed", "paused", "供更大的 Stage 继承"],
] as const)("with BC %s and PPO %s the next step fits the phase", async (bc, ppo, advice) => {
  openConsole("/stages/10", repliesFor(aStage(bc, ppo)));

  expect(await screen.findByRole("note")).toHaveTextContent(advice);
});

test("an unknown stage is named as such", async () => {
  const unknown = refusal(404, "unknown_stage", "There is no Stage 11.");
  openConsole("/stages/11", { "GET /api/stages": [], "GET /api/stages/11": unknown }, "en");

  expect(await screen.findByRole("alert")).toHaveTextContent("There is no Stage 11.");
});

test.each([
  ["budget", /the budget is spent.*Complete BC/],
  ["target", /the target coverage is reached.*Complete BC/],
  ["outgrown", /already win most games.*Complete BC/],
  ["stop", /Next step.*Resume/],
] as const)("a phase paused by %s says so, and what to do next", async (ended_by, text) => {
  const probe = { ...IDLE, phase: "bc" as const, ended_by };
  openConsole("/stages/10", repliesFor(aStage("paused", "not_started", { probe })), "en");

  expect(await screen.findByRole("note")).toHaveTextContent(text);
});

test("a run to its budget does not claim to go on until it is stopped", async () => {
  const probe = { ...TRAINING, to_budget: true };
  openConsole("/stages/10", repliesFor(aStage("running", "not_started", { probe })), "en");

  expect(await screen.findByRole("note")).toHaveTextContent("pauses by itself");
});

test("while a run stops, its eval can be skipped, by a button apart from the controls", async () => {
  const stopping = aStage("running", "not_started", { probe: { ...TRAINING, status: "stopping" } });
  const replies = { ...repliesFor(stopping), "POST /api/stages/10/bc/stop": stopping };
  const { user, posts } = openConsole("/stages/10", replies, "en");
  await user.click(await screen.findByRole("button", { name: "Stop BC" }));
  await user.click(within(screen.getByRole("note")).getByRole("button", { name: "Skip the eval" }));
  await screen.findByText("The eval is skipped");
  await user.click(screen.getByRole("button", { name: "Skip the eval" }));

  expect(posts().map(({ body }) => body)).toEqual([{ skip_eval: true }]);
});

test("a crash names the episodes that it lost, and the greyed buttons name the crash", async () => {
  const probe = { ...IDLE, stale_running: true, last_error: "It was killed.", lost_episodes: 3 };
  const actions = { ...ALL_ALLOWED, resume: { allowed: false, reason: "crashed", message: "Crashed." } };
  openConsole("/stages/10", repliesFor(aStage("running", "not_started", { probe, actions, bc_episode: 8 })));

  expect(await screen.findByText(/^episode 9 至 11 尚未保存/)).toBeVisible();
  expect(screen.getByRole("button", { name: "恢复 BC" })).toHaveAccessibleDescription(/已崩溃/);
});
