import type { Pair, Result } from "@/api/comparisons";
import type { CompareMessages } from "@/i18n/compare";
import { formatTenths } from "@/lib/format";

function points(share: number): string {
  return formatTenths(Math.abs(share * 100));
}

/** Puts the server's verdict into the user's language. The judgement itself is always the server's. */
function wordPair(pair: Pair, names: readonly string[], { verdicts }: CompareMessages): string {
  const { key, better } = pair.verdict;
  const order = better === pair.second ? [pair.second, pair.first] : [pair.first, pair.second];
  const [one = "", other = ""] = order.map((index) => names[index]);
  if (key === "more_wins") return verdicts.more_wins(one, other, points(pair.win_rate.mean));
  if (key === "more_coverage") return verdicts.more_coverage(one, other, points(pair.coverage.mean));
  if (key !== "fewer_steps")
    return key === "no_difference" ? verdicts[key] : verdicts.too_few_games(one, other);
  return verdicts.fewer_steps(one, other, formatTenths(Math.abs(pair.steps_to_win?.mean ?? 0)));
}

export function wordWhole({ pairs, verdict }: Result, names: readonly string[], t: CompareMessages): string {
  const [only] = pairs;
  if (only && pairs.length === 1) return wordPair(only, names, t);
  if (verdict.better !== null) return t.verdicts.best_of_all(names[verdict.better] ?? "");
  const { key } = verdict;
  return key === "no_difference" || key === "no_single_best" ? t.verdicts[key] : t.verdicts.too_few_for_all;
}
