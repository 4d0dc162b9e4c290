import { aSetting } from "@/testing/experiments";
import { type SettingFacts, type Form, readRow } from "./settings";

const RATE = aSetting("ppo.lr");
const CLIP = aSetting("ppo.clip", { at_least: null, above: 0, at_most: 1 });
const ROUNDS = aSetting("bc.budget_rounds", { kind: "integer", words: ["auto"], at_least: 1 });
const GUIDED = aSetting("ppo.guided", { kind: "boolean" });

test.each<[SettingFacts, Form, string, unknown]>([
  [RATE, "one", " ３e-4 ", 0.0003],
  [RATE, "one", "0。5", 0.5],
  [ROUNDS, "one", "AUTO", "auto"],
  [ROUNDS, "one", "1e3", 1000],
  [GUIDED, "one", "off", false],
  [RATE, "list", "1e-3，0.001、0,", [0.001, 0]],
  [RATE, "space", "1e-5 .. 1e-2:LOG", "0.00001..0.01:log"],
  [ROUNDS, "space", "4, auto", [4, "auto"]],
])("text %# is read", (facts, form, text, value) => {
  expect(readRow({ facts, text }, form)).toEqual({ value });
});

test.each<[SettingFacts, Form, string, string]>([
  [RATE, "one", " ", "empty"],
  [RATE, "list", ",", "empty"],
  [RATE, "one", "1,2", "value"],
  [RATE, "one", "0x10", "value"],
  [RATE, "one", "1e999", "value"],
  [CLIP, "one", "0", "value"],
  [CLIP, "list", "1, 1.1", "value"],
  [ROUNDS, "one", "1.5", "value"],
  [GUIDED, "one", "constructor", "value"],
  [RATE, "space", "1, 1.0", "one_choice"],
  [RATE, "space", "2..1", "falling"],
  [ROUNDS, "space", "1..auto", "falling"],
  [RATE, "space", "0..1:log", "scale"],
  [RATE, "space", "1..2:", "scale"],
])("text %# is refused", (facts, form, text, fault) => {
  expect(readRow({ facts, text }, form)).toMatchObject({ fault });
});
