import type { VariantCurve } from "@/api/experiments";
import { valueAt } from "@/components/chart/overlay";
import { pensOf, sharedUntil } from "./bundles";

function aCurve(variant: number, values: number[]): VariantCurve {
  const x = [0, 5, 5, 6].slice(0, values.length);
  return { variant, label: "", seeds: [{ seed: 0, x, values }], x, mean: values, low: values, high: values };
}

test("the shared start ends at the last eval that all the variants have in common", () => {
  const first = aCurve(1, [0, 0.5, 0.5, 0.9]);

  expect(sharedUntil([first, aCurve(2, [0, 0.5, 0.5, 0.2])])).toBe(5);
  expect(sharedUntil([first, aCurve(2, [0, 0.4, 0.4, 0.9])])).toBe(0);
  expect(sharedUntil([first])).toBe(0);
  expect(sharedUntil([aCurve(1, [0, 0.5]), aCurve(2, [0, 0.5])])).toBe(0);
});

test("a new order keeps the colours, and a variant that is picked always has one", () => {
  expect(pensOf([3, 1, 2], undefined)).toEqual(pensOf([1, 2, 3], 2));
  expect([...pensOf([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], 10).keys()]).toEqual([1, 2, 3, 4, 5, 6, 7, 10]);
});

test("a curve is read out as it is drawn, and not beyond its ends", () => {
  const trace = { x: [2, 4, 4, 8], values: [0, 1, 0.2, 0.4] };

  expect([1, 3, 4, 8, 9].map((at) => valueAt(trace, at))).toEqual([null, 0.5, 0.2, 0.4, null]);
});
