import { parseTyped } from "@/lib/numbers";

export const MOST_TRIALS = 500;
export const FEWEST_SEEDS = 3;

/** What the server takes. A form checks them first, to refuse in the user's language. */
export const RANGES = {
  size: [4, 64],
  games: [1, 1000],
  seed: [0, 2 ** 32 - 1],
  rounds: [0, 1_000_000],
  scoringGames: [1, 100_000],
  jobs: [1, 64],
  trials: [1, MOST_TRIALS],
  confirmSeeds: [FEWEST_SEEDS, MOST_TRIALS],
} as const;

export type Ranged = keyof typeof RANGES;

export function readWhole(field: Ranged, text: string): number | null {
  const [least, most] = RANGES[field];
  const number = parseTyped(text);
  return number !== null && number >= least && number <= most ? number : null;
}
