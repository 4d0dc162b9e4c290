import { dataOf, http } from "./client";
import { phaseQuery } from "./phases";
import type { PhaseAddress, Rollout, RolloutAddress } from "./types";

/** The server sends every step of a game up to this long, and a window of a longer one. */
const WHOLE_GAME_STEPS = 2048;

export function fetchManualRollouts(address: PhaseAddress, checkpoint_id: string) {
  return dataOf(
    http.GET("/api/rollouts", {
      params: { query: { ...phaseQuery(address), source: "manual", checkpoint_id } },
    }),
  );
}

export function fetchEvalRollouts(address: PhaseAddress) {
  return dataOf(http.GET("/api/rollouts", { params: { query: { ...phaseQuery(address), source: "eval" } } }));
}

function fetchWindow(
  address: RolloutAddress,
  window: { offset?: number; limit?: number; preview?: boolean },
) {
  const { rollout_id, source, created_at_ms } = address;
  const params = {
    path: { rollout_id },
    query: { ...phaseQuery(address), source, created_at_ms, ...window },
  };
  return dataOf(http.GET("/api/rollouts/{rollout_id}", { params }));
}

/** Returns a game with all its steps or with none. A preview is not counted as a play. */
export async function fetchRollout(address: RolloutAddress, preview: boolean): Promise<Rollout> {
  const first = await fetchWindow(address, preview ? { preview, limit: 0 } : {});
  const { rollout } = first;
  if (rollout.trace) return rollout.summary.steps > WHOLE_GAME_STEPS ? { ...rollout, steps: [] } : rollout;
  const sameGame = { ...address, created_at_ms: rollout.meta.created_at_ms };
  let { steps } = rollout;
  for (let offset = first.next_offset; offset !== null;) {
    const reply = await fetchWindow(sameGame, { offset, preview: true });
    steps = steps.concat(reply.rollout.steps);
    offset = reply.rollout.steps.length > 0 ? reply.next_offset : null;
  }
  return { ...rollout, steps };
}
