import type { Experiment } from "@/api/experiments";
import { FINDING_MESSAGES } from "@/i18n/findings";
import { aFinding, anExperiment, aPair, aVariant, means } from "@/testing/experiments";
import { wordWhole } from "./findings";

function word(changes: Partial<Experiment>, language: "en" | "zh" = "en") {
  return wordWhole({
    experiment: anExperiment(changes),
    t: FINDING_MESSAGES[language],
    nameOf: ({ number }) => `V${number}`,
  });
}

const ofTwo = (verdict: Experiment["verdict"]) => ({ verdict, differences: [aPair(verdict)] });

test.each([
  [
    aFinding("more_wins", 2),
    "V2 wins more often than V1, by 12.5 points.",
    "V2 的胜率比 V1 高 12.5 个百分点。",
  ],
  [aFinding("fewer_steps", 2), "V2 wins in 12.0 fewer steps than V1.", "V2 获胜比 V1 少用 12.0 步。"],
  [
    aFinding("more_coverage", 2),
    "V2 fills more of the board than V1, by 5.0 points.",
    "V2 的覆盖率比 V1 高 5.0",
  ],
  [
    aFinding("cannot_tell"),
    "Too few seeds to tell V1 and V2 apart: over these 3",
    "无法区分 V1 与 V2：就这 3 个",
  ],
])("$key names the two variants, the better first", (verdict, english, chinese) => {
  expect(word(ofTwo(verdict))).toContain(english);
  expect(word(ofTwo(verdict), "zh")).toContain(chinese);
});

test("a quicker variant that may win less has both facts told, and is not called better", () => {
  const variants = [aVariant(1, means(1)), aVariant(2, means(0.75))];

  expect(word({ ...ofTwo(aFinding("only_fewer_steps")), variants })).toMatch(
    /^V2 wins in 12.0 fewer steps than V1. It won 75(.0)?% of its games, against 100.*neither is called better.$/,
  );
});

test("when one of two variants fails, that one is named and the other's score is told", () => {
  const variants = [aVariant(1, { ...means(null), failed: 3 }), aVariant(2)];

  expect(word({ verdict: aFinding("one_scored"), variants })).toMatch(/^Only V2 .* 90.* of V1 failed.$/);
});

test("a lead that is only the starting weights is not called a win", () => {
  const variants = [aVariant(1), aVariant(2, { best_is_start: 2 }), aVariant(3)];

  expect(word({ ...ofTwo(aFinding("unearned")), variants })).toBe(
    "V1 and V2 differ, but the higher score is not earned. In 2 of 3 seeds, the best of V2 is only its starting weights.",
  );
});

test("a search's verdict names its winner, and gives the evidence even when that is against it", () => {
  const variants = [aVariant(1, { role: "confirmation" }), aVariant(2, { role: "confirmation" })];
  const differences = [aPair(aFinding("more_wins", 2))];

  expect(word({ verdict: aFinding("not_confirmed"), variants, differences })).toMatch(
    /^V1 led the search, but is not confirmed .* V2 wins more often than V1/,
  );
});

test.each([
  "no_scores",
  "one_variant",
  "too_few_seeds",
  "cannot_tell",
  "no_difference",
  "best_of_all",
  "no_single_best",
  "searching",
] as const)("%s has no English left in it in Chinese", (key) => {
  expect(word({ verdict: aFinding(key, 1) }, "zh")).toMatch(/^[^a-z]+。$/);
});
