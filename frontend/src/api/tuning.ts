import { readWhole } from "./ranges";
import { readRows, type Row } from "./settings";
import type { StartOptions } from "./types";

/** A start's seed and settings, as the user has typed them. */
export interface Tuning {
  seed: string;
  rows: Row[];
}

export const NO_TUNING: Tuning = { seed: "", rows: [] };

/** What a start sends for them, or null if something is at fault. */
export function tuningOptions(tuning: Tuning): StartOptions | null {
  const seed = tuning.seed.trim() === "" ? undefined : readWhole("seed", tuning.seed);
  const settings = readRows(tuning.rows, "one");
  if (seed === null || settings === null) return null;
  return { seed, settings: tuning.rows.length > 0 ? settings : undefined };
}
