import { useLanguage } from "./language";
import ZH_MEANINGS from "./meanings.zh.json";

const en = {
  add: "Add a setting",
  find: "Find a setting",
  findHint: "By its name or its meaning",
  noMatch: "No setting matches.",
  drop: (key: string) => `Remove ${key}`,
  addPolicy: "A policy",
  choosePolicy: "Choose…",
  ofRecipe: (recipe: string, value: string) => `In ${recipe}: ${value}.`,
  meaning: (english: string) => english,
  kinds: {
    boolean: "true or false",
    integer: "a whole number",
    number: "a number",
    text: "text",
  },
  bounds: {
    at_least: (bound: string) => `at least ${bound}`,
    above: (bound: string) => `above ${bound}`,
    at_most: (bound: string) => `at most ${bound}`,
  },
  bounded: (kind: string, bounds: string[]) => `${kind} (${bounds.join(", ")})`,
  takes: (options: string[]) => `It takes ${options.join(" or ")}.`,
  examples: { one: "", list: "A, B, C", space: "LOW..HIGH, LOW..HIGH:log or A, B" },
  faults: {
    empty: () => "Give it a value.",
    value: (part: string) => `“${part}” will not do.`,
    one_choice: () => "Write LOW..HIGH, LOW..HIGH:log, or at least two choices.",
    falling: () => "A range rises from one number to another.",
    scale: () => "Only :log may follow a range, which must then begin above 0.",
  },
  tuning: {
    title: (chosen: string) => `Seed and settings: ${chosen}`,
    untouched: "as usual",
    unreadable: "check what is typed",
    refusal: "Check the seed and the settings.",
    seedHint: "The parent's, or 0",
    help: "They hold for this phase only, through stops and resumes.",
  },
};

export type SettingMessages = typeof en;

const zh: SettingMessages = {
  add: "添加配置项",
  find: "查找配置项",
  findHint: "按名称或含义",
  noMatch: "没有匹配的配置项。",
  drop: (key) => `移除 ${key}`,
  addPolicy: "策略",
  choosePolicy: "请选择…",
  ofRecipe: (recipe, value) => `${recipe} 配方中为 ${value}。`,
  // Looked up by the English sentence, so that a meaning which changes cannot keep its old translation.
  meaning: (english) => (ZH_MEANINGS as Record<string, string>)[english] ?? english,
  kinds: { boolean: "true 或 false", integer: "整数", number: "数值", text: "文本" },
  bounds: {
    at_least: (bound) => `不小于 ${bound}`,
    above: (bound) => `大于 ${bound}`,
    at_most: (bound) => `不大于 ${bound}`,
  },
  bounded: (kind, bounds) => `${kind}（${bounds.join("，")}）`,
  takes: (options) => `可取值：${options.join("、")}。`,
  examples: { one: "", list: "A, B, C", space: "下限..上限、下限..上限:log 或 A, B" },
  faults: {
    empty: () => "请填写取值。",
    value: (part) => `“${part}”不合法。`,
    one_choice: () => "请写成 下限..上限、下限..上限:log，或至少两个候选值。",
    falling: () => "范围须从较小的数到较大的数。",
    scale: () => "范围后只能跟 :log，且此时下限须大于 0。",
  },
  tuning: {
    title: (chosen) => `种子与配置：${chosen}`,
    untouched: "默认",
    unreadable: "请检查填写的内容",
    refusal: "请检查随机种子与配置",
    seedHint: "沿用起点的，否则为 0",
    help: "仅对本阶段有效，停止和恢复后保持不变。",
  },
};

export function useSettingMessages() {
  return { en, zh }[useLanguage().language];
}
