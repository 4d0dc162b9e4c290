import { parseShare } from "./numbers";

test.each([
  ["0.7", 0.7],
  [" 70 % ", 0.7],
  ["99.9", 0.999],
  ["７０％", 0.7],
  ["0。7", 0.7],
  ["1", 1],
  ["1%", 0.01],
  ["100", 1],
  ["0", null],
  ["101", null],
  ["-0.5", null],
  ["high", null],
])("the share typed as %j is %j", (text, share) => {
  expect(parseShare(text)).toBe(share);
});
