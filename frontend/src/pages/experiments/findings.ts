/** The server's findings are keys, which are put into words here. */

import type { Experiment, SeedPair, Variant } from "@/api/experiments";
import { FEWEST_SEEDS } from "@/api/ranges";
import type { FindingMessages } from "@/i18n/findings";
import { formatPercent, formatTenths } from "@/lib/format";
import { isInDoubt, leaderOf } from "@/pages/compare/verdicts";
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

const LEADS = {
  more_wins: "more_wins",
  more_coverage: "more_coverage",
  fewer_steps: "fewer_steps",
  only_more_coverage: "more_coverage",
  only_fewer_steps: "fewer_steps",
} as const;

function wordLead(pair: SeedPair, lead: (typeof LEADS)[keyof typeof LEADS], wording: Wording): string {
  const { experiment, t } = wording;
  const gaps = {
    more_wins: pair.win_rate.mean * 100,
    more_coverage: pair.mean_coverage.mean * 100,
    fewer_steps: pair.steps_to_win?.mean ?? 0,
  };
  const leader = leaderOf(pair, pair.mean_coverage.mean);
  const other = leader === pair.first ? pair.second : pair.first;
  const claim = t[lead](named(leader, wording), named(other, wording), formatTenths(Math.abs(gaps[lead])));
  const rateOf = (number: number) => formatPercent(variantOf(experiment, number)?.win_rate.mean);
  return isInDoubt(pair.verdict) ? t.join([claim, t.wins_in_doubt(rateOf(leader), rateOf(other))]) : claim;
}

export function wordPair(pair: SeedPair, wording: Wording): string {
  const { t } = wording;
  const { first, second, seeds, verdict } = pair;
  const { key } = verdict;
  const both = t.pair(named(first, wording), named(second, wording));
  if (key in LEADS) return wordLead(pair, LEADS[key as keyof typeof LEADS], wording);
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

const MOST_FLAWS_TOLD = 3;

function wordOneScored(wording: Wording): string {
  const { experiment, t, nameOf } = wording;
  const scored = experiment.variants.find(({ win_rate }) => win_rate.seeds > 0);
  if (!scored) return experiment.verdict.text;
  const flaws = experiment.variants.flatMap((other) =>
    other === scored ? [] : flawOf(other.number, wording),
  );
  const only = t.one_scored(nameOf(scored), formatPercent(scored.win_rate.mean));
  return t.join([only, ...flaws.slice(0, MOST_FLAWS_TOLD)]);
}

export function wordWhole(wording: Wording): string {
  const { experiment, t } = wording;
  const { variants, differences, verdict } = experiment;
  const { key } = verdict;
  if (key === "no_scores" || key === "searching" || key === "no_single_best") return t[key];
  if (key === "confirmed" || key === "not_confirmed") return wordSearch(key, wording);
  if (key === "one_scored") return wordOneScored(wording);
  if (key === "best_of_all") return t.best_of_all(named(verdict.better, wording));
  if (key === "one_variant")
    return t.join(variants[0]?.win_rate.seeds === 1 ? [t[key], t.one_seed] : [t[key]]);
  const pair = differences.find((one) => one.verdict.key === key);
  if (pair && (variants.length === 2 || key === "unearned")) return wordPair(pair, wording);
  const seeds = Math.max(0, ...differences.map((one) => one.seeds));
  if (key === "too_few_seeds" || key === "cannot_tell") return t[key](t.all, seeds, FEWEST_SEEDS);
  return key === "no_difference" ? t.no_difference(t.all) : verdict.text;
}
