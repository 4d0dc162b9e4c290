import { formatBytes, formatMetric, formatPercent, formatReward } from "./format";

test.each([
  [null, "--"],
  [0, "0.0%"],
  [0.7, "70.0%"],
  [4095 / 4096, "99.9%"],
  [1, "100%"],
])("a coverage of %s reads %s", (share, text) => {
  expect(formatPercent(share)).toBe(text);
});

test("a reward is signed, unless it rounds to nothing", () => {
  expect([1, -10, -0.0001, null].map((reward) => formatReward(reward))).toEqual([
    "+1.00",
    "-10.00",
    "0.00",
    "--",
  ]);
});

test("a metric keeps its leading digits at any magnitude", () => {
  expect([0, 0.123456, 0.00001234, 65536].map(formatMetric)).toEqual(["0", "0.1235", "1.23e-5", "65,536"]);
});

test("a file's size has two digits, in the largest unit that fits", () => {
  expect([0, 512, 999_600, 1_234_567, 25.4e9].map(formatBytes)).toEqual([
    "0 B",
    "510 B",
    "1 MB",
    "1.2 MB",
    "25 GB",
  ]);
});
