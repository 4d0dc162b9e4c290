import { screen, within } from "@testing-library/react";
import { openConsole, repliesFor } from "@/testing/console";
import { aStage, IDLE } from "@/testing/samples";

const HISTORY = { stage_id: 10, phase: "bc", run_id: "r1", episode: 3, series: [], tensorboard_command: "" };

test.each([
  ["/", 2],
  ["/stages/10", 2],
  ["/history?stage_id=10&phase=bc", 1],
])("at %s, a crashed stage is interrupted and not in progress", async (path, badges) => {
  const probe = { ...IDLE, stale_running: true, phase: "bc" as const };
  const replies = repliesFor(aStage("running", "not_started", { probe }));
  openConsole(path, { ...replies, "GET /api/stages/10/bc/history": HISTORY }, "en");

  expect(await screen.findByText("Training failed")).toBeVisible();
  expect(screen.getAllByText("Interrupted")).toHaveLength(badges);
  expect(screen.queryByText("In progress")).toBeNull();
});

test.each([
  ["not_started", "can be reopened"],
  ["paused", "cannot be reopened unless PPO is reset"],
] as const)("with PPO %s, a completed BC %s", async (ppo, advice) => {
  const { user } = openConsole("/stages/10", repliesFor(aStage("completed", ppo)), "en");
  await user.hover(within(await screen.findByRole("region", { name: "BC status" })).getByText("Completed"));

  expect(await screen.findByRole("tooltip")).toHaveTextContent(advice);
});
