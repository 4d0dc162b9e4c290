import type { Pair, Result } from "@/api/comparisons";
import { COMPARE_MESSAGES } from "@/i18n/compare";
import { wordWhole } from "./verdicts";

const NAMES = ["a", "b", "c"];

function resultOf(verdict: Pair["verdict"], pairCount: number): Result {
  const gaps = { win_rate: { mean: -0.25 }, steps_to_win: { mean: 1234.56 }, coverage: { mean: 0.081 } };
  const pair = {
    first: 0,
    second: 1,
    verdict,
    both_won: 91,
    only_first_won: 9,
    only_second_won: 1,
    ...gaps,
  } as Pair;
  return { verdict, pairs: Array<Pair>(pairCount).fill(pair) } as Result;
}

test.each([
  ["more_wins", 1, 1, "b wins more often than a, by 25.0 points."],
  ["fewer_steps", 1, 1, "b wins in 1,234.6 fewer steps than a. Their win rates cannot be told apart."],
  [
    "more_coverage",
    0,
    1,
    "a fills more of the board than b, by 8.1 points. Their win rates cannot be told apart.",
  ],
  [
    "only_fewer_steps",
    null,
    1,
    "b wins in 1,234.6 fewer steps than a, and won 92 games against 100. Neither is called better.",
  ],
  ["too_few_games", null, 1, "Too few games to tell a from b."],
  ["no_difference", null, 1, "No difference: every game ended alike, after as many steps."],
  ["best_of_all", 2, 3, "c is better than each of the others."],
  ["no_single_best", null, 3, "Some pairs differ, but no policy is clearly better than all the rest."],
  ["too_few_games", null, 3, "Too few games to tell any of them apart."],
] as const)(
  "the verdict %s, for policy %s among %i pairs, is put in plain words",
  (key, better, pairs, words) => {
    expect(wordWhole(resultOf({ key, better, text: "" }, pairs), NAMES, COMPARE_MESSAGES.en)).toBe(words);
  },
);
