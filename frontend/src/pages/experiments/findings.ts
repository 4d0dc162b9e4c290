/** The server's findings are keys, which are put into words here. */

import type { Experiment, SeedPair, Variant } from "@/api/experiments";
import { FEWEST_SEEDS } from "@/api/ranges";
import type { FindingMessages } from "@/i18n/findings";
import { formatTenths } from "@/lib/format";
import { isUnbeaten, variantOf } from "./variants";

export interface Wording {
  experiment: Experiment;
  t: FindingMessages;
  nameOf: (variant: Variant) => string;
}

function named(number: number | null, { experiment, nameOf }: Wording): string {
  const variant = variantOf(experiment, number);
  return variant ? nameOf(variant) : "";
}

function flawOf(number: number, { experiment, t, nameOf }: Wording): string[] {
  const one = variantOf(experiment, number);
  if (one && isUnbeaten(one)) return [t.unbeaten(nameOf(one), one.best_is_start, one.win_rate.seeds)];
  return one?.failed ? [t.failed(nameOf(one), one.failed, one.trials.length)] : [];
}

export function wordPair(pair: SeedPair, wording: Wording): string {
  const { t } = wording;
  const { first, second, seeds, verdict } = pair;
  const { key, better } = verdict;
  const both = t.pair(named(first, wording), named(second, wording));
  if (key === "more_wins" || key === "more_coverage" || key === "fewer_steps") {
    const gaps = {
      more_wins: pair.win_rate.mean * 100,
      more_coverage: pair.mean_coverage.mean * 100,
      fewer_steps: pair.steps_to_win?.mean ?? 0,
    };
    const worse = better === first ? second : first;
    return t[key](named(better, wording), named(worse, wording), formatTenths(Math.abs(gaps[key])));
  }
  if (key === "unearned")
    return t.join([t.unearned(both), ...flawOf(first, wording), ...flawOf(second, wording)]);
  if (key === "too_few_seeds" || key === "cannot_tell") return t[key](both, seeds, FEWEST_SEEDS);
  return key === "no_difference" ? t.no_difference(both) : verdict.text;
}

function wordSearch(key: "confirmed" | "not_confirmed", wording: Wording): string {
  const { experiment, t, nameOf } = wording;
  const winner = experiment.variants.find(({ role }) => role === "confirmation");
  if (!winner) return experiment.verdict.text;
  const evidence = experiment.differences.map((pair) => wordPair(pair, wording));
  return t.join([t[key](nameOf(winner), winner.trials.length), ...evidence]);
}

export function wordWhole(wording: Wording): string {
  const { experiment, t } = wording;
  const { variants, differences, verdict } = experiment;
  const { key } = verdict;
  if (key === "no_scores" || key === "searching" || key === "no_single_best") return t[key];
  if (key === "confirmed" || key === "not_confirmed") return wordSearch(key, wording);
  if (key === "best_of_all") return t.best_of_all(named(verdict.better, wording));
  if (key === "one_variant")
    return t.join(variants[0]?.win_rate.seeds === 1 ? [t[key], t.one_seed] : [t[key]]);
  const pair = differences.find((one) => one.verdict.key === key);
  if (pair && (variants.length === 2 || key === "unearned")) return wordPair(pair, wording);
  const seeds = Math.max(0, ...differences.map((one) => one.seeds));
  if (key === "too_few_seeds" || key === "cannot_tell") return t[key](t.all, seeds, FEWEST_SEEDS);
  return key === "no_difference" ? t.no_difference(t.all) : verdict.text;
}
