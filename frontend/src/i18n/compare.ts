import { useLanguage } from "./language";

const en = {
  subtitle:
    "Have any policies play the same games, and see which is better, or whether it is too early to tell.",
  form: {
    title: "New comparison",
    policy: (letter: string) => `Policy ${letter}`,
    drop: (letter: string) => `Remove policy ${letter}`,
    add: "Add a policy",
    most: (count: number) => `At most ${count} policies can be compared at once.`,
    start: "Start",
    help: "Whole games, up to 1,000, on seeds that no training uses. With no size, the first network's own is taken.",
  },
  list: {
    title: "Comparisons",
    none: "No comparisons yet",
    noneHelp: "Each is kept here, with its games, until you delete it.",
    remove: {
      label: "Delete this comparison",
      question: "Delete this comparison?",
      warning: "Its result and its games are deleted. It cannot be undone.",
      confirm: "Delete",
      done: "The comparison was deleted",
    },
  },
  statuses: {
    queued: "Queued",
    running: "Running",
    succeeded: "Finished",
    failed: "Failed",
    cancelled: "Cancelled",
  },
  comparison: "Comparison",
  heading: (games: string, board: string, seed: number) =>
    `${games} ${games === "1" ? "game" : "games"} on ${board}, seed ${seed}`,
  again: "Change and run again",
  playing: "Playing the games",
  mayLeave: "You may leave this page: its address brings you back.",
  cancel: "Cancel the comparison",
  cancelled: "This comparison was cancelled",
  failed: "The comparison failed",
  verdict: "Verdict",
  method: "Every policy played the same seeds. A network plays bare, with no search or mask.",
  playMore: "The differences could be luck. More games narrow the intervals.",
  verdicts: {
    more_wins: (one: string, other: string, gap: string) =>
      `${one} wins more often than ${other}, by ${gap} points.`,
    fewer_steps: (one: string, other: string, gap: string) =>
      `${one} wins in ${gap} fewer steps than ${other}. Their win rates cannot be told apart.`,
    more_coverage: (one: string, other: string, gap: string) =>
      `${one} fills more of the board than ${other}, by ${gap} points. Their win rates cannot be told apart.`,
    too_few_games: (one: string, other: string) => `Too few games to tell ${one} from ${other}.`,
    no_difference: "No difference: every game ended alike, after as many steps.",
    best_of_all: (one: string) => `${one} is better than each of the others.`,
    no_single_best: "Some pairs differ, but no policy is clearly better than all the rest.",
    too_few_for_all: "Too few games to tell any of them apart.",
  },
  briefly: {
    more_wins: (letter: string) => `${letter} wins more often`,
    fewer_steps: (letter: string) => `${letter} is quicker`,
    more_coverage: (letter: string) => `${letter} fills more`,
    no_difference: () => "No difference",
    too_few_games: () => "Too few games to tell",
  } as Record<string, (letter: string) => string>,
  policy: "Policy",
  policies: "Policies",
  scores: "Scores",
  losses: "Losses",
  intervals: (level: string) => `${level} intervals`,
  widened: (intervals: string) => `${intervals}, so that all the pairs together hold at 95%`,
  differences: "Paired differences",
  pair: "Pair",
  watchPair: (one: string, other: string) => `Watch ${one} and ${other}`,
  inPoints: (measure: string) => `${measure}, in points`,
  whereBothWon: "Steps, where both won",
  wonBy: "Won by both / first / second",
  sideBySide: "Side by side",
  game: "Game",
  notable: "Most unlike",
  otherGames: "The others",
  outcome: (letter: string, ending: string, steps: string) =>
    `${letter}: ${ending.toLowerCase()} at step ${steps}`,
};

export type CompareMessages = typeof en;

const zh: CompareMessages = {
  subtitle: "让任意策略玩同一批对局，看哪个更好，或是局数还不足以判断。",
  form: {
    title: "新建对比",
    policy: (letter) => `策略 ${letter}`,
    drop: (letter) => `移除策略 ${letter}`,
    add: "添加策略",
    most: (count) => `一次最多对比 ${count} 个策略。`,
    start: "开始对比",
    help: "完整对局，最多 1,000 局，所用种子与训练不重叠。不填尺寸时，取第一个网络自己的尺寸。",
  },
  list: {
    title: "对比记录",
    none: "暂无对比记录",
    noneHelp: "每次对比及其对局都会保留在这里，直到删除。",
    remove: {
      label: "删除这次对比",
      question: "删除这次对比？",
      warning: "将删除它的结果和全部对局，且无法撤销。",
      confirm: "确认删除",
      done: "对比已删除",
    },
  },
  statuses: { queued: "排队中", running: "进行中", succeeded: "已完成", failed: "失败", cancelled: "已取消" },
  comparison: "对比结果",
  heading: (games, board, seed) => `${board}，${games} 局，种子 ${seed}`,
  again: "修改后重新对比",
  playing: "对局进行中",
  mayLeave: "可以离开本页，之后用同一地址返回。",
  cancel: "取消对比",
  cancelled: "这次对比已取消",
  failed: "对比失败",
  verdict: "结论",
  method: "所有策略使用同一批种子。网络不使用搜索或动作屏蔽。",
  playMore: "现有差异可能只是运气。增加局数可以缩小置信区间。",
  verdicts: {
    more_wins: (one, other, gap) => `${one} 的胜率比 ${other} 高 ${gap} 个百分点。`,
    fewer_steps: (one, other, gap) => `${one} 获胜比 ${other} 少用 ${gap} 步，胜率则无法区分。`,
    more_coverage: (one, other, gap) => `${one} 的覆盖率比 ${other} 高 ${gap} 个百分点，胜率则无法区分。`,
    too_few_games: (one, other) => `局数太少，无法区分 ${one} 与 ${other}。`,
    no_difference: "没有差异：每一局的结局和步数都相同。",
    best_of_all: (one) => `${one} 优于其余每一个策略。`,
    no_single_best: "部分策略之间有差异，但没有一个明显优于其余全部。",
    too_few_for_all: "局数太少，无法区分任何两个策略。",
  },
  briefly: {
    more_wins: (letter) => `${letter} 胜率更高`,
    fewer_steps: (letter) => `${letter} 步数更少`,
    more_coverage: (letter) => `${letter} 覆盖率更高`,
    no_difference: () => "没有差异",
    too_few_games: () => "局数太少，无法判断",
  },
  policy: "策略",
  policies: "策略",
  scores: "成绩",
  losses: "失败原因",
  intervals: (level) => `${level} 置信区间`,
  widened: (intervals) => `${intervals}，使所有配对同时达到 95%`,
  differences: "配对差异",
  pair: "配对",
  watchPair: (one, other) => `观看 ${one} 与 ${other}`,
  inPoints: (measure) => `${measure}（百分点）`,
  whereBothWon: "步数（双方都获胜的对局）",
  wonBy: "都胜 / 仅前者 / 仅后者",
  sideBySide: "并排回放",
  game: "对局",
  notable: "差异最大",
  otherGames: "其余对局",
  outcome: (letter, ending, steps) => `${letter}：${steps} 步${ending}`,
};

export const COMPARE_MESSAGES = { en, zh };

export function useCompareMessages() {
  return COMPARE_MESSAGES[useLanguage().language];
}
