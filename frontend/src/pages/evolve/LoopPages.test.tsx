import { screen, waitFor, within } from "@testing-library/react";
import type { LoopDetail } from "@/api/evolve";
import { openConsole, refusal, type Replies } from "@/testing/console";

const RUN: LoopDetail = {
  run: 1,
  status: "running",
  activity: "collecting",
  last_error: null,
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
    "GET /api/checkpoints": [{ stage_id: 10, phase: "bc", available: true }],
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
