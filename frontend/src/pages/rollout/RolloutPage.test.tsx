import { act, fireEvent, screen, waitFor, within } from "@testing-library/react";
import { openReplay } from "@/game/replay";
import { openConsole, refusal, type Replies } from "@/testing/console";
import { gameEndingIn } from "@/testing/games";
import { aJob } from "@/testing/samples";

const PATH = "/rollouts/000000012-1?stage_id=4&phase=ppo&source=eval";
const MADE_AT = gameEndingIn("win").meta.created_at_ms;
const STAMP = `&created_at_ms=${MADE_AT}`;
const ROUTE = "GET /api/rollouts/000000012-1";

function openPlayer(reply: unknown, query = "", more: Replies = {}) {
  const replies: Replies = { "GET /api/stages": [], [ROUTE]: reply, ...more };
  return { ...openConsole(PATH + query, replies), replies };
}

function whole(rollout: object) {
  return { ok: true, rollout, offset: 0, next_offset: null };
}

const readout = () => screen.findByRole("group", { name: "当前 step" });

test("a link opens its exact step, with that step's action, reward, done and probabilities", async () => {
  const game = gameEndingIn("win");
  const meal = game.steps.find(({ info }) => info?.ate) ?? game.steps[0];
  const { sent } = openPlayer(whole(game), `&step=${meal?.t}`);

  expect(await readout()).toHaveTextContent(
    new RegExp(`${meal?.t} / ${game.steps.length}动作${meal?.action}.*奖励\\+1.020是否结束否`),
  );
  const chosen = Reflect.get(meal as object, "probabilities")["LSR".indexOf(meal?.action ?? "")];
  expect(screen.getByRole("listitem", { current: true })).toHaveTextContent(`${Math.round(chosen * 100)}%`);
  expect(sent.find(({ route }) => route === ROUTE)?.query).toEqual({
    stage_id: "4",
    phase: "ppo",
    source: "eval",
  });
});

test("the keys and the timeline move the step, and the address follows", async () => {
  const { user, address } = openPlayer(whole(gameEndingIn("win")), "&step=0");
  await readout();
  await user.keyboard("{ArrowRight}{ArrowRight}{ArrowLeft}{Shift>}{ArrowRight}{/Shift}");
  expect(screen.getByRole("slider")).toHaveValue("11");

  fireEvent.change(screen.getByRole("slider"), { target: { value: "30" } });
  await waitFor(() => expect(address()).toBe(`${PATH}&step=30${STAMP}`));
});

test("the step is not written over an address that the browser has already moved on to", async () => {
  const { address } = openPlayer(whole(gameEndingIn("win")), "&step=0");
  await readout();
  vi.useFakeTimers();
  const entry = vi.spyOn(window.history, "state", "get").mockReturnValue({ key: "another page" });
  fireEvent.change(screen.getByRole("slider"), { target: { value: "30" } });
  await act(() => vi.advanceTimersByTimeAsync(1000));
  expect(address()).not.toContain("step=30");

  entry.mockRestore();
  await act(() => vi.advanceTimersByTimeAsync(1000));
  expect(address()).toContain("step=30");
});

test("space plays to the end, where the final board and the cause stay", async () => {
  const game = gameEndingIn("wall");
  const { user } = openPlayer(whole(game), "&step=0");
  await readout();
  await user.click(screen.getByRole("button", { name: "256x" }));
  await user.keyboard(" ");

  expect(await screen.findByText("游戏结束：撞墙")).toBeVisible();
  expect(await readout()).toHaveTextContent("是否结束是");
  expect(screen.getByRole("button", { name: "播放" })).toBeVisible();
  expect(screen.getByRole("img", { name: /蛇头位于/ })).toHaveAccessibleName(
    `地图：蛇头位于 [${game.steps.at(-1)?.snake[0]?.join(", ")}]，长度 ${game.summary.length_max}`,
  );
});

test("a missing step interrupts the replay there", async () => {
  const game = gameEndingIn("win");
  game.steps.splice(7, 1);
  const { user } = openPlayer(whole({ ...game, trace: undefined }));
  expect(await screen.findByRole("alert")).toHaveTextContent("轨迹数据不完整step 7");

  await user.keyboard("{End}");
  expect(await readout()).toHaveTextContent(`7 / ${game.summary.steps}`);
});

test("a game with no trace is gathered window by window", async () => {
  const { steps, meta, summary } = gameEndingIn("win");
  const { user, sent } = openPlayer((url: URL) => {
    const offset = Number(url.searchParams.get("offset"));
    const next_offset = offset + 20 < steps.length ? offset + 20 : null;
    return { rollout: { meta, summary, steps: steps.slice(offset, offset + 20) }, offset, next_offset };
  });
  await readout();
  await user.keyboard("{End}");

  expect(screen.getByText("获胜：吃满了整张地图")).toBeVisible();
  const laterWindows = sent.filter(({ query }) => query.offset);
  expect(new Set(laterWindows.map(({ query }) => query.created_at_ms))).toEqual(new Set([`${MADE_AT}`]));
});

test.each([
  ["missing_file", "回放失败"],
  ["damaged_file", "轨迹数据不完整"],
])("a %s is named under %s, and a retry can succeed", async (reason, title) => {
  const { user, replies } = openPlayer(refusal(404, reason, "rollout_000000012-1.json"));
  expect(await screen.findByRole("alert")).toHaveTextContent(
    new RegExp(`${title}.*rollout_000000012-1.json`),
  );

  replies[ROUTE] = whole(gameEndingIn("win"));
  await user.click(screen.getByRole("button", { name: "重试" }));
  expect(await readout()).toBeVisible();
});

test("an address without its phase and source says what it needs", () => {
  openConsole("/rollouts/000000012-1?stage_id=4", { "GET /api/stages": [] });

  expect(screen.getByRole("alert")).toHaveTextContent("stage_id、phase 与 source");
});

const WIN = gameEndingIn("win");
const MEALS = openReplay(WIN)?.meals ?? [];

test("P pauses a playing game, so that each press reaches an earlier meal", async () => {
  const { user } = openPlayer(whole(WIN), `&step=${MEALS[3]}`);
  await readout();
  await user.keyboard(" p");
  expect(screen.getByRole("button", { name: "播放" })).toBeVisible();
  const landed = MEALS.indexOf(screen.getByRole<HTMLInputElement>("slider").valueAsNumber);

  await user.keyboard("p");
  expect(screen.getByRole("slider")).toHaveValue(String(MEALS[landed - 1]));
});

test("the key guide has R", async () => {
  openPlayer(whole(WIN));

  expect((await screen.findByText("R", { selector: "kbd" })).closest("div")).toHaveTextContent("R重播");
});

const LOST = gameEndingIn("wall");
const ANSWERED = {
  job: aJob("succeeded"),
  explanation: {
    decisive: { step: 1, action: "S", alternative: "L", cause: "wall", features: {} },
    sample_size: 8,
    alternative: WIN,
  },
};

test("an explanation says that it waits until the worker takes it, and the address then names it", async () => {
  const queued = { job: aJob("queued"), explanation: null };
  const stamp = `&created_at_ms=${LOST.meta.created_at_ms}`;
  const { user, replies, address } = openPlayer(whole(LOST), `${stamp}&step=0`, {
    "POST /api/rollouts/000000012-1/explanation": queued,
    "GET /api/explanations/j1": queued,
  });
  await user.click(await screen.findByRole("button", { name: "为什么输了？" }));
  await waitFor(() => expect(address()).toBe(`${PATH}${stamp}&step=0&why=j1`));
  expect(screen.getByRole("progressbar")).toHaveAccessibleName(/等待/);

  replies["GET /api/explanations/j1"] = { ...queued, job: aJob("running") };
  expect(await screen.findByRole("progressbar", { name: /正在尝试/ })).toBeVisible();
  replies["GET /api/explanations/j1"] = ANSWERED;
  await waitFor(() => expect(address()).toBe(`${PATH}${stamp}&step=1&why=j1`));
  await user.click(screen.getByRole("button", { name: "关闭" }));
  await waitFor(() => expect(address()).toBe(`${PATH}${stamp}&step=1`));
});

test("past the lost game's end, the address, the food keys and the readout follow the alternative", async () => {
  const [meal, next] = MEALS.filter((step) => step > LOST.steps.length);
  const { user, posts } = openPlayer(whole(LOST), `&step=${meal}&why=j1`, {
    "GET /api/explanations/j1": ANSWERED,
  });
  expect(await screen.findByRole("slider")).toHaveValue(String(meal));

  await user.keyboard("n");
  const [played, instead] = within(screen.getByRole("region", { name: "控制区" })).getAllByRole("figure");
  expect(played).toHaveTextContent(`${LOST.steps.length} / ${LOST.steps.length}`);
  expect(instead).toHaveTextContent(new RegExp(`改为：左转.*${next} / ${WIN.steps.length}`));
  expect(posts()).toEqual([]);
});

test("an explanation that is under way can be cancelled, and asked for again", async () => {
  const { user, sent } = openPlayer(whole(LOST), "&why=j1", {
    "GET /api/explanations/j1": { job: aJob("running"), explanation: null },
    "POST /api/jobs/j1/cancel": aJob("running"),
  });
  await user.click(await screen.findByRole("button", { name: "取消" }));
  await waitFor(() => expect(screen.queryByRole("button", { name: "取消" })).toBeNull());
  expect(sent.map(({ route }) => route)).toContain("POST /api/jobs/j1/cancel");
});

test("a link whose explanation is no longer kept still plays the game, and can ask again", async () => {
  openPlayer(whole(LOST), "&why=j1", { "GET /api/explanations/j1": refusal(404, "unknown_job", "Gone.") });

  expect(await screen.findByRole("alert")).toHaveTextContent("找不到该任务");
  expect(await readout()).toBeVisible();
  expect(screen.getByRole("button", { name: "为什么输了？" })).not.toHaveAttribute("aria-disabled");
});

test("writing the game's time into the address does not load the game again", async () => {
  const { sent, address } = openPlayer(whole(WIN), "&step=0");
  await waitFor(() => expect(address()).toContain(STAMP));

  expect(await readout()).toBeVisible();
  expect(sent.filter(({ route }) => route === ROUTE)).toHaveLength(1);
});

test.each([
  [false, "1.2 MB", 1_200_000, {}],
  [true, "25 GB", 25e9, { allow_large: "true" }],
])(
  "with is_large %s, the JSON button says %s, and only a large file is asked about",
  async (is_large, size, steps_bytes, more) => {
    const { user, sent } = openPlayer(whole(WIN), "&step=0", {
      "GET /api/export/size": { steps_bytes, is_large },
    });
    const exports = () =>
      sent.filter(({ route }) => route === "GET /api/export/steps").map(({ query }) => query);
    await user.click(await screen.findByText(size));
    if (is_large) {
      expect(screen.getByRole("dialog", { name: `下载约 ${size} 的文件？` })).toBeVisible();
      expect(exports()).toEqual([]);
      await user.click(screen.getByRole("button", { name: "仍然下载" }));
    }

    const shown = { game: "4/ppo/eval/000000012-1", created_at_ms: `${MADE_AT}` };
    await waitFor(() => expect(exports()).toEqual([{ ...shown, ...more }]));
  },
);
