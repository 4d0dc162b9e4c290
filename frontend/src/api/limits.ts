import { parseShare } from "@/lib/numbers";
import type { StartOptions } from "./types";

/** When a run should pause by itself, as the user has typed it. */
export interface Limits {
  toBudget: boolean;
  target: string;
}

export const NO_LIMITS: Limits = { toBudget: false, target: "" };

/** What a start sends for them, or null if the target is not a coverage. */
export function limitOptions({ toBudget, target }: Limits): StartOptions | null {
  const budget = toBudget ? { to_budget: true } : {};
  if (target.trim() === "") return budget;
  const target_coverage = parseShare(target);
  return target_coverage === null ? null : { ...budget, target_coverage };
}
