/** What the pages derive from an experiment's variants. Every judgement of them is the server's. */

import { type ComparisonRequest, MOST_POLICIES } from "@/api/comparisons";
import type { Experiment, Trial, Variant } from "@/api/experiments";
import { TEACHER } from "@/api/policies";
import { RANGES } from "@/api/ranges";
import type { ExperimentMessages } from "@/i18n/experiments";

export function variantOf({ variants }: Experiment, number: number | null): Variant | undefined {
  return variants.find((variant) => variant.number === number);
}

/** The server labels a search's baseline with its recipe's name alone. */
export function labelOf({ label, role, settings }: Variant, t: ExperimentMessages): string {
  return role !== "variant" && Object.keys(settings).length === 0 ? t.variants.ownValues(label) : label;
}

/** With the number that its trials' names have. A search's winner and its confirmation differ only in that. */
export function titleOf(variant: Variant, t: ExperimentMessages): string {
  return `v${variant.number} ${labelOf(variant, t)}`;
}

/** As the server has it: whether at least half its scores are those of the starting weights. */
export function isUnbeaten({ best_is_start, win_rate }: Variant): boolean {
  return best_is_start > 0 && 2 * best_is_start >= win_rate.seeds;
}

/** A comparison of some policies, on the games that scored the variant. */
export function comparisonOf(
  names: (string | null)[],
  variant: Variant,
  { design }: Experiment,
): Partial<ComparisonRequest> {
  const policies = [...new Set(names)].filter((name) => name !== null).slice(0, MOST_POLICIES);
  return {
    policies: policies.length > 1 ? policies : [...policies, TEACHER],
    size: design?.sizes.at(-1),
    games: design ? Math.min(design.games, RANGES.games[1]) : undefined,
    seed: variant.games_seed,
  };
}

/** A trial's best, and then each other variant's on that seed. With none, the other seeds', or its own last. */
export function rivalsOf(trial: Trial, variants: readonly Variant[]): (string | null)[] {
  const others = variants.flatMap(({ trials }) => trials).filter((other) => other.policy && other !== trial);
  const sameSeed = others.filter(({ seed }) => seed === trial.seed);
  const rivals = (sameSeed.length > 0 ? sameSeed : others).map(({ policy }) => policy);
  const hasOtherLast = rivals.length === 0 && trial.last_episode !== trial.best_episode;
  return [trial.policy, ...(hasOtherLast ? [trial.last_policy] : rivals)];
}
