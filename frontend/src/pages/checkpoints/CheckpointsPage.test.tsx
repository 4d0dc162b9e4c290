import { screen, waitFor, within } from "@testing-library/react";
import type { Checkpoint } from "@/api/types";
import { openConsole, type Replies } from "@/testing/console";
import { aCheckpoint, aJob, aRollout, aStage, MOMENT } from "@/testing/samples";

const GENERATE = "POST /api/checkpoints/000000004/rollouts";
const TEN = Array.from({ length: 10 }, (_, index) =>
  aRollout(`000000004-${index + 1}`, { source: "manual" }),
);

async function openCheckpoints(best: Partial<Checkpoint> = {}, changes: Replies = {}) {
  const replies: Replies = {
    "GET /api/stages": [aStage("paused", "not_started")],
    "GET /api/checkpoints": [
      aCheckpoint("best", 4, best),
      aCheckpoint("latest", 8),
      aCheckpoint("latest", 6),
    ],
    "GET /api/rollouts": [],
    [GENERATE]: aJob("queued"),
    "GET /api/jobs/j1": aJob("running"),
    ...changes,
  };
  const opened = openConsole("/checkpoints", replies);
  await screen.findByRole("table", { name: "best checkpoint" });
  const press = async (name: string) => opened.user.click(await screen.findByRole("button", { name }));
  return { ...opened, replies, press };
}

test("the page opens on the stage last worked on, and can be switched", async () => {
  const later = aStage("completed", "paused", { stage_id: 20, last_activity_at_ms: MOMENT + 1 });
  const stages = { "GET /api/stages": [aStage("completed", "completed"), later] };
  const { user, address, press } = await openCheckpoints({}, stages);
  expect(address()).toBe("/checkpoints?stage_id=20&phase=ppo");
  expect(
    within(screen.getByRole("table", { name: "latest checkpoints" })).getAllByRole("radio"),
  ).toHaveLength(2);

  await user.selectOptions(screen.getByLabelText("Stage"), "10");
  await press("BC");
  expect(address()).toBe("/checkpoints?stage_id=10&phase=bc");
});

test("generating greys the button, shows progress, and ends with the ten games listed", async () => {
  const { press, posts, replies } = await openCheckpoints();
  await press("生成 rollouts");
  await waitFor(() => expect(screen.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "40"));
  expect(screen.getByRole("progressbar")).toHaveAccessibleName("生成中…");
  expect(screen.getByRole("button", { name: "生成 rollouts" })).toHaveAttribute("aria-disabled", "true");
  expect(posts()).toMatchObject([{ body: { stage_id: 10, phase: "bc", count: 10, source: "manual" } }]);

  Object.assign(replies, { "GET /api/jobs/j1": aJob("succeeded"), "GET /api/rollouts": TEN });
  expect(await screen.findByText("rollouts 已生成")).toBeVisible();
  expect(await screen.findAllByText("播放")).toHaveLength(10);
});

test("overwriting waits for a yes", async () => {
  const { press, posts } = await openCheckpoints({ has_manual_rollouts: true }, { "GET /api/rollouts": TEN });
  await press("生成 rollouts");
  await press("取消");
  expect(posts()).toEqual([]);

  await press("生成 rollouts");
  await press("确认覆盖");
  await waitFor(() => expect(posts()).toHaveLength(1));
});

test("a job found under way is followed, and its failure gives the reason and a retry", async () => {
  const error = { code: 5001 as const, reason: "write_failed", message: "No space left." };
  const failed = {
    "GET /api/jobs/j1": aJob("failed", { error }),
    [GENERATE]: aJob("queued", { job_id: "j2" }),
  };
  const { press, posts } = await openCheckpoints({ active_job_id: "j1" }, failed);
  expect(await screen.findByRole("alert")).toHaveTextContent("写入磁盘失败（No space left.）");

  await press("重试");
  await waitFor(() => expect(posts()).toHaveLength(1));
  expect(screen.queryByRole("alert")).toBeNull();
});

test("a checkpoint whose file is gone cannot generate", async () => {
  const { press, posts } = await openCheckpoints({ available: false });
  await press("生成 rollouts");

  expect(screen.getByRole("note")).toHaveTextContent("文件缺失或损坏");
  expect(posts()).toEqual([]);
});

test("fewer than ten games are explained", async () => {
  await openCheckpoints({}, { "GET /api/rollouts": TEN.slice(3) });

  expect(await screen.findByRole("note")).toHaveTextContent("数量不足 10（仅 7 条）");
});
