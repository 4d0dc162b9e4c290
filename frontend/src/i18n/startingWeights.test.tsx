import { screen } from "@testing-library/react";
import { openConsole, repliesFor } from "@/testing/console";
import { aCheckpoint, aPolicy, aRollout, aStage, MOMENT } from "@/testing/samples";

function openWithBestAt(episode: number, path: string) {
  const best = { episode, phase: "ppo", is_best: true } as const;
  const policy = { ...aPolicy("10/ppo/best"), episode };
  const stage = aStage("completed", "paused", { eval_rollouts: [aRollout("000000000-1", best)] });
  const replies = {
    "GET /api/checkpoints": [aCheckpoint("best", episode, best)],
    "GET /api/policies": [policy],
    "GET /api/pins": [{ ...policy, name: "kept", source: "10/ppo/best", created_at_ms: MOMENT }],
  };
  openConsole(path, { ...repliesFor(stage), ...replies }, "en");
}

describe.each([
  ["/stages/10", "table", "no round has beaten its BC parent"],
  ["/checkpoints?stage_id=10&phase=ppo", "table", "no round has beaten its BC parent"],
  ["/pins", "table", "starting weights"],
  ["/compare", "option", "starting weights"],
])("at %s", (path, role, words) => {
  test.each([0, 4])("a best of episode %s is called the starting weights only if it is", async (episode) => {
    openWithBestAt(episode, path);
    await screen.findAllByRole(role);

    expect(screen.getByRole("main").textContent.includes(words)).toBe(episode === 0);
  });
});
