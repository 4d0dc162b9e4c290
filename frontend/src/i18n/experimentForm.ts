import { useLanguage } from "./language";

const en = {
  title: "New experiment",
  start: "Start",
  starting: "Starting…",
  started: "The experiment has started",
  example: "learning rate",
  common: "Every trial",
  boards: "Boards",
  boardsHelp: "Several, such as 10, 20, are a curriculum.",
  phase: "Phases",
  phases: { both: "BC if it has a teacher, then RL", bc: "BC only", ppo: "RL only" },
  inherit: "Start from",
  fresh: "Untrained, then each board's best",
  inherits: { latest: "The previous board's last checkpoint", none: "Untrained on every board" },
  varied: "varied",
  budget: "The recipe's",
  roundsHelp: "Of each phase.",
  gamesHelp: "Unseen, and the same for all.",
  jobsHelp: "Trials that train side by side.",
  fixed: "Fixed settings",
  varying: "What varies",
  modes: { grid: "A grid", search: "A search" },
  modesHelp: {
    grid: "Every combination of the values is trained on every seed. With none, this is a named run.",
    search:
      "Optuna chooses values and prunes the trials that lag. Its winner then meets the recipe's own values on fresh seeds.",
  },
  seeds: "Seeds",
  seedsHelp: "Such as 0, 1, 2 or 0..9. A verdict needs at least three.",
  meanings: {
    recipe: "The network, and the values of all the settings that are not given here.",
    phase: "What is trained on each board: `bc`, `ppo` or `both`.",
    inherit:
      "What the first phase starts from: `none`, a policy, or the previous board's `best` or `latest`.",
  },
  faults: {
    name: "Give it a name.",
    number: "A name cannot be a number: each experiment has a number of its own.",
    taken: "An experiment has this name. Open that one to add to it.",
    boards: "Boards are whole numbers from 4 to 64, with commas between them.",
    seeds: "Seeds are written as 0, 1, 2 or 0..9, and there are at most 500.",
    fields: "Mend the fields that are marked.",
    nothingSearched: "Add a setting to search.",
    both: (key: string) => `${key} is both fixed and varied: choose one.`,
    tooMany: (count: string, most: number) =>
      `That makes ${count} trials, and an experiment may have ${most}.`,
    nothingNew: "Type a seed or a value that it does not have yet.",
    fewer: (count: number) => `The search has ${count} trials already.`,
  },
  count: {
    trials: (count: number) => (count === 1 ? "1 trial" : `${count} trials`),
    grid: (variants: number, seeds: number) =>
      `${variants} ${variants === 1 ? "variant" : "variants"} × ${seeds} ${seeds === 1 ? "seed" : "seeds"}`,
    search: (tried: number, confirming: number) => `${tried} to search, ${confirming} to confirm`,
  },
  estimate: {
    timing: "Timing a little of the work on this machine…",
    time: (time: string, phases: number) =>
      `About ${time} with one job, for ${phases} ${phases === 1 ? "phase" : "phases"} to train.`,
    pruning: "Pruning will shorten it.",
    failed: "The time could not be estimated",
  },
  more: {
    grid: "Add seeds or values",
    search: "Add trials",
    help: "The trials that it has are kept, and it goes on at once with those that have not ended.",
    confirm: "Add and run",
    done: "The experiment goes on",
  },
};

export type FormMessages = typeof en;

const zh: FormMessages = {
  title: "新建实验",
  start: "开始实验",
  starting: "正在开始…",
  started: "实验已开始",
  example: "学习率",
  common: "所有试验",
  boards: "地图",
  boardsHelp: "填写多个（如 10, 20）则由小到大依次训练。",
  phase: "阶段",
  phases: { both: "有老师时先 BC，再强化学习", bc: "仅 BC", ppo: "仅强化学习" },
  inherit: "起点",
  fresh: "未训练的网络，之后继承 best",
  inherits: { latest: "上一张地图的最终 checkpoint", none: "每张地图都用未训练的网络" },
  varied: "已设为变量",
  budget: "配方的预算",
  roundsHelp: "每个阶段的轮数。",
  gamesHelp: "未见过的对局，各试验相同。",
  jobsHelp: "同时训练的试验数。",
  fixed: "固定配置",
  varying: "变量",
  modes: { grid: "网格", search: "搜索" },
  modesHelp: {
    grid: "每种取值组合都在每个种子上训练一次。不设变量时，就是一次命名的训练。",
    search: "由 Optuna 选择取值，并剪掉落后的试验。领先者随后在新种子上与配方原值复核。",
  },
  seeds: "随机种子",
  seedsHelp: "如 0, 1, 2 或 0..9。下结论至少需要 3 个。",
  meanings: {
    recipe: "网络，以及此处未给出的所有配置项的取值。",
    phase: "每张地图上训练什么：`bc`、`ppo` 或 `both`。",
    inherit: "第一个阶段的起点：`none`、某个策略，或上一张地图的 `best`、`latest`。",
  },
  faults: {
    name: "请先填写名称。",
    number: "名称不能是数字，因为每个实验都有自己的编号。",
    taken: "已有同名实验。如需追加，请打开该实验。",
    boards: "地图尺寸须为 4 到 64 的整数，用逗号分隔。",
    seeds: "种子请写成 0, 1, 2 或 0..9，最多 500 个。",
    fields: "请修正标出的字段。",
    nothingSearched: "请添加要搜索的配置项。",
    both: (key) => `${key} 既是固定配置又是变量，请只保留一处。`,
    tooMany: (count, most) => `共 ${count} 次试验，而一个实验最多 ${most} 次。`,
    nothingNew: "请填写尚未包含的种子或取值。",
    fewer: (count) => `该搜索已有 ${count} 次试验。`,
  },
  count: {
    trials: (count) => `${count} 次试验`,
    grid: (variants, seeds) => `${variants} 个变体 × ${seeds} 个种子`,
    search: (tried, confirming) => `搜索 ${tried} 次，复核 ${confirming} 次`,
  },
  estimate: {
    timing: "正在本机试跑测速…",
    time: (time, phases) => `需训练 ${phases} 个阶段，不并行时约 ${time}。`,
    pruning: "剪枝会缩短用时。",
    failed: "无法估计用时",
  },
  more: {
    grid: "追加种子或取值",
    search: "追加试验",
    help: "已有的试验会保留，尚未结束的试验将立即继续。",
    confirm: "追加并运行",
    done: "实验已继续",
  },
};

export function useFormMessages() {
  return { en, zh }[useLanguage().language];
}
