import { renderHook } from "@testing-library/react";
import { Providers } from "@/app/Providers";
import { useFormMessages } from "@/i18n/experimentForm";
import { anExperiment, aSetting } from "@/testing/experiments";
import { choiceFacts, type Draft, draftLike, emptyDraft, planOf, readSeeds, rowsOf } from "./draft";

function words() {
  return renderHook(useFormMessages, { wrapper: Providers }).result.current;
}

const rows = (values: Record<string, string>) =>
  rowsOf(values, [...choiceFacts(["fast", "vision"], words()), aSetting("ppo.lr")]);
const plan = (changes: Partial<Draft>) => planOf({ ...emptyDraft("fast"), ...changes }, words());

test.each([
  ["0..2，7, 1", [0, 1, 2, 7]],
  ["３-１", [1, 2, 3]],
  ["", null],
  ["-1", null],
  ["1..2..3", null],
  ["0..4000000000", null],
])("the seeds “%s” are %j", (text, seeds) => {
  expect(readSeeds(text)).toEqual(seeds);
});

test("what a grid varies is not also sent as fixed", () => {
  const grid = rows({ recipe: "fast, vision", phase: "ppo, both", inherit: "none, My pin" });
  const vary = { recipe: ["fast", "vision"], phase: ["ppo", "both"], inherit: ["none", "My pin"] };

  expect(plan({ grid, phase: "bc", inherit: "latest" })).toMatchObject({
    trials: 24,
    request: { vary, recipe: undefined, phase: undefined, inherit: undefined },
  });
});

test("a plan that the server would refuse says why", () => {
  const rate = rows({ "ppo.lr": "1, 2" });

  expect(plan({ grid: rate, seeds: "0..299" })).toEqual({
    fault: "That makes 600 trials, and an experiment may have 500.",
  });
  expect(plan({ grid: rate, fixed: rows({ "ppo.lr": "1" }) })).toEqual({
    fault: "ppo.lr is both fixed and varied: choose one.",
  });
  expect(plan({ mode: "search", grid: rate })).toEqual({ fault: "Add a setting to search." });
});

test("a form that is filled in like a search asks for the same search", () => {
  const search = { over: { "ppo.lr": "1e-05..0.01:log" }, trials: 7, confirm_seeds: 4 };
  const draft = draftLike(anExperiment({ search, vary: {}, seeds: [9] }), emptyDraft("vision"), [
    aSetting("ppo.lr"),
  ]);

  expect(plan(draft)).toMatchObject({
    trials: 15,
    request: {
      ...search,
      over: { "ppo.lr": "0.00001..0.01:log" },
      seeds: [9],
      sizes: [6],
      recipe: "fast",
      rounds: 1,
    },
  });
});
