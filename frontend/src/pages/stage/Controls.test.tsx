import { screen, waitFor, within } from "@testing-library/react";
import type { PhaseStatus, StageDetail } from "@/api/types";
import { openConsole, refusal, type Replies, repliesFor } from "@/testing/console";
import { aCheckpoint, ALL_ALLOWED, aPhase, aStage, TRAINING } from "@/testing/samples";

const BC_BUTTONS = ["停止 BC", "恢复 BC", "完成 BC"];
const PPO_BUTTONS = ["停止 PPO", "恢复 PPO", "完成 PPO"];
const WHILE_RUNNING = { allowed: false, reason: "running", message: "Stage 10 is training." };

async function openStage(stage: StageDetail, replies: Replies = {}) {
  const opened = openConsole(`/stages/${stage.stage_id}`, { ...repliesFor(stage), ...replies });
  const controls = within(await screen.findByRole("group", { name: "训练控制" }));
  return {
    ...opened,
    controls,
    press: (name: string) => opened.user.click(screen.getByRole("button", { name })),
  };
}

test.each<[PhaseStatus, PhaseStatus, string[]]>([
  ["not_started", "not_started", ["开始 BC"]],
  ["running", "not_started", BC_BUTTONS],
  ["paused", "not_started", BC_BUTTONS],
  ["completed", "not_started", ["开始 PPO", "重新打开 BC"]],
  ["completed", "running", PPO_BUTTONS],
  ["completed", "paused", PPO_BUTTONS],
  ["completed", "completed", ["重新打开 PPO"]],
])("with BC %s and PPO %s the buttons are %j and reset", async (bc, ppo, names) => {
  const { controls } = await openStage(aStage(bc, ppo));

  expect(controls.getAllByRole("button").map((button) => button.textContent)).toEqual([...names, "初始化"]);
});

test("a refused button is greyed, gives the server's reason, and sends nothing", async () => {
  const actions = { ...ALL_ALLOWED, complete: WHILE_RUNNING };
  const { user, posts } = await openStage(aStage("running", "not_started", { actions }));
  const button = screen.getByRole("button", { name: "完成 BC" });

  await user.hover(button);
  expect(await screen.findByRole("tooltip")).toHaveTextContent("训练中，请先停止");
  await user.click(button);
  expect(button).toHaveAttribute("aria-disabled", "true");
  expect(posts()).toEqual([]);
});

test("completing a pause that skipped its eval says that the weights are scored first", async () => {
  const phases = { bc: aPhase("bc", { eval_pending: true }), ppo: aPhase("ppo") };
  const scoring = aStage("running", "not_started", { probe: { ...TRAINING, completing: true } });
  const { press } = await openStage(aStage("paused", "not_started", { phases }), {
    "POST /api/stages/10/bc/complete": scoring,
  });
  expect(screen.getByText(/最新的权重还没有 eval/)).toBeVisible();

  await press("完成 BC");
  expect(await screen.findByText("先评估最新的权重")).toBeVisible();
  expect(screen.queryByText("当前阶段已完成")).toBeNull();
});

test("the next step is no press of a button that is grey", async () => {
  const actions = { ...ALL_ALLOWED, start_bc: { allowed: false, reason: "slot_busy", message: "Busy." } };
  await openStage(aStage("not_started", "not_started", { actions }));

  expect(screen.getByText("下一步").parentElement).toHaveTextContent("已有 Stage 正在训练");
});

test.each([
  [0.5, "覆盖率达到 70.0% 后会自动暂停"],
  [0.8, "训练会一直进行"],
])("a run with a target of 70%% and a best of %f shows it, and says: %s", async (best_coverage, advice) => {
  const phases = { bc: aPhase("bc", { target_coverage: 0.7, best_coverage }), ppo: aPhase("ppo") };
  await openStage(aStage("running", "not_started", { phases, probe: TRAINING }));

  expect(screen.getByText("下一步").parentElement).toHaveTextContent(advice);
  expect(screen.getByRole("region", { name: "BC 状态" })).toHaveTextContent("目标 70.0%");
});

test("a phase's card names its parent, and marks a score that comes from cut games", async () => {
  const score = { coverage: 0.25, games: 5, games_cut: 5, steps: 9, episode: 2, created_at_ms: 1 };
  const last_eval = { ...score, phase: "bc", eval_id: "000000002" } as const;
  const bc = aPhase("bc", { run_id: "first", parent: { name: "pretrained:10", shipped: true }, last_eval });
  await openStage(aStage("paused", "not_started", { phases: { bc, ppo: aPhase("ppo") } }));

  expect(screen.getByRole("region", { name: "BC 状态" })).toHaveTextContent(
    /截断于 25.0%.*pretrained:10 内置/,
  );
});

test("the first stage starts at once with the chosen recipe", async () => {
  const started = { "POST /api/stages/10/bc/start": aStage("running", "not_started") };
  const { user, press, posts } = await openStage(aStage("not_started", "not_started"), started);
  await user.click(await screen.findByRole("radio", { name: /^fast/ }));
  await press("开始 BC");

  expect(await screen.findByText("BC 已开始")).toBeVisible();
  expect(posts()).toMatchObject([{ route: "POST /api/stages/10/bc/start", body: { recipe: "fast" } }]);
});

test("a command that the server refuses gets a toast with the reason", async () => {
  const busy = { "POST /api/stages/10/ppo/resume": refusal(409, "slot_busy", "Busy.") };
  const { press } = await openStage(aStage("completed", "paused"), busy);
  await press("恢复 PPO");

  expect((await screen.findByText("无法恢复")).parentElement).toHaveTextContent("已有 Stage 正在训练");
});

async function openInheritance(best: boolean, reply: unknown) {
  const done = { bc_status: "completed", ppo_status: "completed", completed: true } as const;
  const prev_stage = { stage_id: 10, recipe: "fast", network: "compact", fitting_recipes: ["fast"], ...done };
  const opened = await openStage(aStage("not_started", "not_started", { stage_id: 20, prev_stage }), {
    "GET /api/checkpoints": [aCheckpoint("best", 4, { available: best }), aCheckpoint("latest", 8)],
    "POST /api/stages/20/bc/start": reply,
  });
  await screen.findByLabelText("配方");
  await opened.press("开始 BC");
  await screen.findByRole("radiogroup", { name: "选择继承来源" });
  return opened;
}

test("a later stage offers the previous PPO's best by default, and starts with the choice made", async () => {
  const { user, press, posts, sent } = await openInheritance(true, aStage("running", "not_started"));
  expect(screen.getByRole("radio", { name: /继承 best.*000000004/ })).toBeChecked();
  expect(sent.find(({ route }) => route === "GET /api/checkpoints")?.query).toEqual({
    stage_id: "10",
    phase: "ppo",
  });

  await user.click(screen.getByRole("radio", { name: /不继承/ }));
  expect(screen.getByRole("combobox", { name: "配方" })).toHaveValue("vision");
  await press("开始 BC");
  await waitFor(() => expect(posts()).toMatchObject([{ body: { inherit: "none", recipe: "vision" } }]));
});

test("a checkpoint without its file cannot be inherited, and a refusal is shown in the dialog", async () => {
  const { press } = await openInheritance(false, refusal(400, "network_mismatch", "Another network."));
  expect(screen.getByRole("radio", { name: /继承 best/ })).toBeDisabled();
  expect(screen.getByRole("radio", { name: /继承 latest/ })).toBeChecked();

  await press("开始 BC");
  expect(await within(screen.getByRole("dialog")).findByRole("alert")).toHaveTextContent("不继承");
});

test("a reset that is not allowed gets a toast, and neither a dialog nor a request", async () => {
  const actions = { ...ALL_ALLOWED, reset: WHILE_RUNNING };
  const { press, posts } = await openStage(aStage("running", "not_started", { actions }));
  await press("初始化");

  expect(screen.getByText("无法初始化").parentElement).toHaveTextContent("训练中，请先停止");
  expect(screen.queryByRole("dialog")).toBeNull();
  expect(posts()).toEqual([]);
});

test.each<[PhaseStatus, PhaseStatus, string]>([
  ["not_started", "not_started", "全部历史数据"],
  ["paused", "not_started", "当前阶段（BC）"],
  ["completed", "paused", "当前阶段（PPO）"],
])("a reset with BC %s and PPO %s warns of %s, and waits for a yes", async (bc, ppo, warning) => {
  const reset = { "POST /api/stages/10/reset": aStage("not_started", "not_started") };
  const { press, posts } = await openStage(aStage(bc, ppo), reset);
  await press("初始化");
  expect(screen.getByRole("dialog")).toHaveTextContent(warning);
  await press("取消");
  expect(posts()).toEqual([]);

  await press("初始化");
  await press("确认初始化");
  expect(await screen.findByText("初始化成功")).toBeVisible();
  expect(posts()).toHaveLength(1);
});
