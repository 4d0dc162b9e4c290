import { useLanguage } from "./language";

const en = {
  join: (sentences: string[]) => sentences.join(" "),
  pair: (one: string, other: string) => `${one} and ${other}`,
  all: "the variants",
  no_scores: "No trial has been scored.",
  one_variant: "There is one variant, so nothing is compared.",
  one_scored: (one: string, rate: string) =>
    `Only ${one} has been scored, so nothing is compared. It won ${rate} of its games.`,
  one_seed: "One seed is too few for an interval.",
  too_few_seeds: (whom: string, seeds: number, fewest: number) =>
    `Too few seeds to tell ${whom} apart: ${seeds}, and a verdict needs at least ${fewest}.`,
  cannot_tell: (whom: string, seeds: number) =>
    `Too few seeds to tell ${whom} apart: over these ${seeds}, any difference could be luck.`,
  no_difference: (whom: string) => `No difference between ${whom}: each seed scored alike.`,
  more_wins: (one: string, other: string, gap: string) =>
    `${one} wins more often than ${other}, by ${gap} points.`,
  fewer_steps: (one: string, other: string, gap: string) =>
    `${one} wins in ${gap} fewer steps than ${other}.`,
  more_coverage: (one: string, other: string, gap: string) =>
    `${one} fills more of the board than ${other}, by ${gap} points.`,
  wins_in_doubt: (own: string, other: string) =>
    `It won ${own} of its games, against ${other}. Too few seeds to tell whether it wins as often, so neither is called better.`,
  unearned: (whom: string) => `${whom} differ, but the higher score is not earned.`,
  unbeaten: (one: string, count: number, seeds: number) =>
    `In ${count} of ${seeds} seeds, the best of ${one} is only its starting weights.`,
  failed: (one: string, count: number, trials: number) =>
    `${count} of the ${trials} trials of ${one} failed.`,
  best_of_all: (one: string) => `${one} is better than each of the others.`,
  no_single_best: "Some pairs differ, but none is clearly the best of all.",
  searching: "Nothing is called best until the search is over and its winner is confirmed.",
  confirmed: (one: string, seeds: number) =>
    `The search's best is ${one}, confirmed on ${seeds} fresh seeds and fresh games.`,
  not_confirmed: (one: string, seeds: number) =>
    `${one} led the search, but is not confirmed on ${seeds} fresh seeds and fresh games.`,
  method: (games: string) =>
    `A trial's best checkpoint is scored on ${games} unseen games, and each seed is one sample.`,
  provisional: "This may change, since not every trial has ended.",
  addSeeds: "More seeds narrow the intervals.",
  briefly: {
    more_wins: (one: string) => `${one} wins more often`,
    fewer_steps: (one: string) => `${one} is quicker`,
    more_coverage: (one: string) => `${one} fills more`,
    only_fewer_steps: (one: string) => `${one} is quicker, but may win less`,
    only_more_coverage: (one: string) => `${one} fills more, but may win less`,
    no_difference: () => "No difference",
    too_few_seeds: () => "Too few seeds",
    cannot_tell: () => "Could be luck",
    unearned: () => "Lead not earned",
  } as Record<string, (one: string) => string>,
  paired: "The first less the second, seed by seed.",
  leaderOnly: "Only the leader's pairs are listed.",
};

export type FindingMessages = typeof en;

const zh: FindingMessages = {
  join: (sentences) => sentences.join(""),
  pair: (one, other) => ` ${one} 与 ${other}`,
  all: "各变体",
  no_scores: "还没有试验得到评分。",
  one_variant: "只有一个变体，没有可比较的对象。",
  one_scored: (one, rate) => `只有 ${one} 得到了评分，没有可比较的对象。它的胜率为 ${rate}。`,
  one_seed: "只有一个种子，无法给出置信区间。",
  too_few_seeds: (whom, seeds, fewest) =>
    `种子太少，无法区分${whom}：现有 ${seeds} 个，下结论至少需要 ${fewest} 个。`,
  cannot_tell: (whom, seeds) => `种子太少，无法区分${whom}：就这 ${seeds} 个种子而言，差异可能只是运气。`,
  no_difference: (whom) => `没有差异：在每个种子上，${whom.trim()} 的成绩都相同。`,
  more_wins: (one, other, gap) => `${one} 的胜率比 ${other} 高 ${gap} 个百分点。`,
  fewer_steps: (one, other, gap) => `${one} 获胜比 ${other} 少用 ${gap} 步。`,
  more_coverage: (one, other, gap) => `${one} 的覆盖率比 ${other} 高 ${gap} 个百分点。`,
  wins_in_doubt: (own, other) =>
    `它的胜率为 ${own}，对方为 ${other}。种子太少，无法确认它的胜率不低于对方，因此不判定优劣。`,
  unearned: (whom) => `${whom.trim()} 有差异，但较高的成绩不能算数。`,
  unbeaten: (one, count, seeds) => `${one} 的 ${seeds} 个种子中，有 ${count} 个的最佳只是初始权重。`,
  failed: (one, count, trials) => `${one} 的 ${trials} 次试验中有 ${count} 次失败。`,
  best_of_all: (one) => `${one} 优于其余每一个变体。`,
  no_single_best: "部分变体之间有差异，但没有一个明显优于其余全部。",
  searching: "搜索结束且领先者通过复核之前，不判定最佳。",
  confirmed: (one, seeds) => `搜索得到的最佳是 ${one}，已用 ${seeds} 个新种子和新对局复核。`,
  not_confirmed: (one, seeds) => `${one} 在搜索中领先，但未通过 ${seeds} 个新种子和新对局的复核。`,
  method: (games) => `每次试验的最佳 checkpoint 用 ${games} 局未见过的对局评分，每个种子算一个样本。`,
  provisional: "仍有试验未结束，结论可能改变。",
  addSeeds: "增加种子可以缩小置信区间。",
  briefly: {
    more_wins: (one) => `${one} 胜率更高`,
    fewer_steps: (one) => `${one} 步数更少`,
    more_coverage: (one) => `${one} 覆盖率更高`,
    only_fewer_steps: (one) => `${one} 步数更少，但胜率可能更低`,
    only_more_coverage: (one) => `${one} 覆盖率更高，但胜率可能更低`,
    no_difference: () => "没有差异",
    too_few_seeds: () => "种子太少",
    cannot_tell: () => "可能只是运气",
    unearned: () => "领先不能算数",
  },
  paired: "按种子配对，前者减后者。",
  leaderOnly: "只列出领先者的配对。",
};

export const FINDING_MESSAGES = { en, zh };

export function useFindingMessages() {
  return FINDING_MESSAGES[useLanguage().language];
}
