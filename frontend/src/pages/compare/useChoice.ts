import { useSearchParams } from "react-router";
import type { Result } from "@/api/comparisons";
import { parseWhole } from "@/lib/numbers";

const MOST_UNRANKED = 3;

/** With more than a few policies there are too many pairs to list, and a leaderboard stands in for them. */
export function isRanked({ leaderboard }: Result): boolean {
  return leaderboard.length > MOST_UNRANKED;
}

export function pairIndexOf({ pairs }: Result, ...policies: (number | undefined)[]): number {
  return pairs.findIndex(({ first, second }) => policies.includes(first) && policies.includes(second));
}

export function readIndex(query: URLSearchParams, name: string, count: number): number | undefined {
  const number = parseWhole(query.get(name));
  return number && number <= count ? number - 1 : undefined;
}

/** The pair and the game that are shown side by side. The address holds both, counted from 1. */
export function useChoice(result: Result) {
  const { pairs, seeds, leaderboard } = result;
  const [query, setQuery] = useSearchParams();
  const usual = isRanked(result) ? pairIndexOf(result, leaderboard[0]?.policy, leaderboard[1]?.policy) : 0;
  const pairIndex = readIndex(query, "pair", pairs.length) ?? usual;
  const go = (choice: Record<string, string>) =>
    setQuery(choice, { replace: true, preventScrollReset: true });
  return {
    pair: pairs[pairIndex],
    game: readIndex(query, "game", seeds.length) ?? pairs[pairIndex]?.notable_games[0] ?? 0,
    choosePair: (index: number) => go({ pair: String(index + 1) }),
    chooseGame: (index: number) => go({ pair: String(pairIndex + 1), game: String(index + 1) }),
  };
}
