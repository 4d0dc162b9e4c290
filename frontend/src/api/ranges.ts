import { parseTyped } from "@/lib/numbers";
import ranges from "@/lib/ranges.json";

export type Ranged = keyof typeof ranges;

/** What the server takes. A form checks them first, to refuse in the user's language. */
export const RANGES = ranges as Record<Ranged, [least: number, most: number]>;
export const MOST_TRIALS = RANGES.trials[1];
export const FEWEST_SEEDS = RANGES.confirmSeeds[0];

export function readWhole(field: Ranged, text: string): number | null {
  const [least, most] = RANGES[field];
  const number = parseTyped(text);
  return number !== null && number >= least && number <= most ? number : null;
}
