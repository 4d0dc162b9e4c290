import type { Pair, Result } from "@/api/comparisons";
import type { SeedPair } from "@/api/experiments";
import type { CompareMessages } from "@/i18n/compare";
import { formatCount, formatTenths } from "@/lib/format";

function points(share: number): string {
  return formatTenths(Math.abs(share * 100));
}

/** The side that a verdict is about. One that names no winner is about the quicker side, or the fuller. */
export function leaderOf(
  { first, second, verdict, steps_to_win }: Pair | SeedPair,
  coverage: number,
): number {
  if (verdict.key === "only_fewer_steps") return (steps_to_win?.mean ?? 0) < 0 ? first : second;
  if (verdict.key === "only_more_coverage") return coverage > 0 ? first : second;
  return verdict.better ?? first;
}

export function isInDoubt({ key }: { key: string }): boolean {
  return key === "only_fewer_steps" || key === "only_more_coverage";
}

/** Puts the server's verdict into the user's language. The judgement itself is always the server's. */
function wordPair(pair: Pair, names: readonly string[], { verdicts }: CompareMessages): string {
  const { key } = pair.verdict;
  const led = <Side>(sides: Side[]) =>
    leaderOf(pair, pair.coverage.mean) === pair.first ? sides : sides.toReversed();
  const [one = "", other = ""] = led([names[pair.first], names[pair.second]]);
  const wins = led([pair.only_first_won, pair.only_second_won]).map((own) =>
    formatCount(pair.both_won + own),
  );
  if (key === "more_wins") return verdicts.more_wins(one, other, points(pair.win_rate.mean));
  if (key === "more_coverage" || key === "only_more_coverage")
    return verdicts[key](one, other, points(pair.coverage.mean), wins);
  if (key === "fewer_steps" || key === "only_fewer_steps")
    return verdicts[key](one, other, formatTenths(Math.abs(pair.steps_to_win?.mean ?? 0)), wins);
  return key === "no_difference" ? verdicts[key] : verdicts.too_few_games(one, other);
}

export function wordWhole({ pairs, verdict }: Result, names: readonly string[], t: CompareMessages): string {
  const [only] = pairs;
  if (only && pairs.length === 1) return wordPair(only, names, t);
  if (verdict.better !== null) return t.verdicts.best_of_all(names[verdict.better] ?? "");
  const { key } = verdict;
  return key === "no_difference" || key === "no_single_best" ? t.verdicts[key] : t.verdicts.too_few_for_all;
}
