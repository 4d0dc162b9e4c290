import type { Messages } from "./language";

/** Episode 0 is saved before any training, so even as a best it is only what the run began with. */
export function startingWeights(episode: number | null | undefined, t: Messages): string | null {
  return episode === 0 ? t.checkpoints.startingWeights : null;
}

/** The same as a sentence, for a phase's best where there is room. */
export function unbeatenStart(
  best: { episode: number; phase: "bc" | "ppo" } | undefined,
  t: Messages,
): string | null {
  return best?.episode === 0 ? t.checkpoints.unbeaten[best.phase] : null;
}
