import { screen, within } from "@testing-library/react";
import { openConsole, refusal, repliesFor } from "@/testing/console";
import { aStage } from "@/testing/samples";

const FRESH = aStage("not_started", "not_started");

function cellsOf(row: HTMLElement) {
  return within(row)
    .getAllByRole("cell")
    .map((cell) => cell.textContent);
}

test("each row has the stage's status, worked out from both phases, and its last coverage", async () => {
  const stages = [
    aStage("completed", "completed", { last_eval_coverage: 1 }),
    aStage("completed", "not_started", { stage_id: 20, size: 20, last_eval_coverage: 0.705 }),
    aStage("not_started", "not_started", { stage_id: 30, size: 30 }),
  ];
  openConsole("/", { "GET /api/stages": stages });
  const rows = (await screen.findAllByRole("row")).slice(1);

  expect(rows.map((row) => cellsOf(row).slice(0, 7))).toEqual([
    ["Stage 10", "10×10", "已完成", "PPO", "已完成", "已完成", "100%"],
    ["Stage 20", "20×20", "进行中", "BC", "已完成", "未开始", "70.5%"],
    ["Stage 30", "30×30", "未开始", "--", "未开始", "未开始", "--"],
  ]);
});

test("a status explains itself on hover, and a click on the row opens the stage", async () => {
  const { user, address } = openConsole("/", repliesFor(aStage("paused", "not_started")));
  await user.hover(await screen.findByText("已暂停"));
  expect(await screen.findByRole("tooltip")).toHaveTextContent("已暂停：可恢复或删除");

  await user.click(screen.getByText("10×10"));
  expect(address()).toBe("/stages/10");
});

test("only a stage that has not begun can be removed, after a yes", async () => {
  const stages = [aStage("paused", "not_started"), { ...FRESH, stage_id: 12, size: 12 }];
  const replies = { "GET /api/stages": stages, "POST /api/stages/12/remove": stages.slice(0, 1) };
  const { user, posts, address } = openConsole("/", replies, "en");
  await user.click(await screen.findByRole("button", { name: /^Remove Stage/ }));
  expect(posts()).toEqual([]);
  await user.click(screen.getByRole("button", { name: "Remove" }));

  expect(await screen.findByText("Stage 12 was removed")).toBeVisible();
  expect([posts().length, address()]).toEqual([1, "/"]);
});

test("a first visit points at the first stage", async () => {
  openConsole("/", repliesFor(FRESH));

  expect(await screen.findByRole("link", { name: "从 Stage 10 开始" })).toHaveAttribute("href", "/stages/10");
});

function aPretrained(recipe: string, size: number) {
  const id = recipe === "fast" ? String(size) : `${recipe}-${size}`;
  const score = { games: 1, wins: 1, win_rate: 1, win_rate_interval: null, steps_to_win_interval: null };
  return { id, name: `pretrained:${id}`, recipe, size, command: "train", seed: 1, settings: {}, score };
}

const SIX = ["fast", "vision"].flatMap((recipe) => [10, 20, 30].map((size) => aPretrained(recipe, size)));

test("pretrained policies are chosen by recipe and board, and a change of recipe keeps the board", async () => {
  const { user, sent } = openConsole("/", { ...repliesFor(FRESH), "GET /api/pretrained": SIX }, "en");
  await user.click(await screen.findByRole("button", { name: "20×20" }));
  expect(screen.getByRole("heading", { name: "pretrained:20" })).toBeVisible();
  await user.click(screen.getByRole("button", { name: "vision" }));

  expect(screen.getByRole("heading", { name: "pretrained:vision-20" })).toBeVisible();
  expect(screen.getByText(/sees only the raw board/)).toBeVisible();
  expect(screen.getByRole("link", { name: /player/ })).toHaveAttribute("href", "/pretrained/vision-20");
  expect(sent.map(({ route }) => route)).toContain("GET /api/pretrained/vision-20/game");
});

test.each(["10", "vision-10"])("/pretrained/%s opens that policy", async (id) => {
  openConsole(`/pretrained/${id}`, { ...repliesFor(FRESH), "GET /api/pretrained": SIX });

  expect(await screen.findByRole("heading", { name: `pretrained:${id}` })).toBeVisible();
});

test("an empty list says so", async () => {
  openConsole("/", { "GET /api/stages": [] });

  expect(await screen.findByText("暂无 Stage，请初始化")).toBeVisible();
});

test("adding a stage takes a size as people type it, and keeps the dialog open on a refusal", async () => {
  const replies = { ...repliesFor(FRESH), "POST /api/stages": refusal(409, "stage_exists", "It exists.") };
  const { user, posts } = openConsole("/", replies);
  await user.click(screen.getByRole("button", { name: "新增 Stage" }));

  await user.keyboard("1.5{Enter}");
  expect(await screen.findByRole("alert")).toHaveTextContent("尺寸必须是 4 到 64 的整数");
  await user.clear(screen.getByLabelText("地图尺寸"));
  await user.keyboard(" １０ {Enter}");
  expect(await screen.findByText("该 Stage 已存在")).toBeVisible();
  expect(posts().map(({ body }) => body)).toEqual([{ size: 10 }]);
});
