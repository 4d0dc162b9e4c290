import { useLanguage } from "./language";

const en = {
  kinds: {
    pretrained: "Pretrained",
    pin: "Pins",
    checkpoint: "Checkpoints",
    evolved: "RL Loop results",
    teacher: "Teachers",
    bot: "Baselines",
    outside: "Files and modules",
  },
  forms: {
    checkpoint: "Snake Lab network",
    onnx: "ONNX model",
    sb3: "SB3 model",
    python: "Python bot",
    program: "Program",
    built_in: "Built in",
  },
  assisted: "assisted",
  assistedHelp: "An assisted policy masks the moves that collide, or moves by hand-written skills.",
  ofExperiment: (number: number) => `Trials of experiment ${number}`,
  pretrained: {
    title: "Pretrained policies",
    board: "Board",
    anyBoard: "Any",
    families: {
      fast: "Recipe fast: a small MLP on hand-designed features.",
      vision: "Recipe vision: a CNN → ViT that sees only the raw board.",
    } as Record<string, string>,
    none: "This installation has no pretrained policies.",
    score: "The policy's score",
    method: (wins: string, games: string) =>
      `The bare network, with no search or mask, won ${wins} of ${games} unseen games. Ranges are 95% intervals.`,
    madeBy: (seed: number) => `Trained with seed ${seed} by`,
  },
  pins: {
    subtitle:
      "Checkpoints and agents of your own, kept under a name. Trimming and resets leave them, and any command takes the name.",
    none: "Nothing is pinned yet",
    noneHelp:
      "Only a phase's best and ten newest checkpoints are kept. Choose one and press Pin to keep it for good.",
    choose: "Choose a checkpoint",
    name: "Name",
    example: "baseline",
    unnamed: "Give it a name first.",
    source: "Pinned from",
    form: "Form",
    own: "A bot, an SB3 model or an ONNX file is pinned from the command line",
    file: "Download the pin's file, which any command takes as a policy",
    when: "Pinned",
    pin: "Pin",
    pinTitle: (policy: string) => `Pin ${policy}`,
    pinHelp: "A copy is kept under this name until you unpin it.",
    pinned: (name: string) => `Pinned as ${name}`,
    unpin: (name: string) => ({
      label: `Unpin ${name}`,
      question: `Unpin ${name}?`,
      warning: "This deletes the pin's copy of the weights, which may be the only one. It cannot be undone.",
      confirm: "Unpin",
      done: `${name} was unpinned`,
    }),
  },
  start: {
    button: "Start a stage",
    title: (policy: string) => `Start a stage from ${policy}`,
    help: "Training begins with these weights and their recipe. The nearest smaller stage must be completed first.",
    noStage: "Every stage has begun. Add a stage, or reset one.",
    from: "Start from",
    untrained: "An untrained network",
  },
};

const zh: typeof en = {
  kinds: {
    pretrained: "预训练策略",
    pin: "已固定",
    checkpoint: "Checkpoint",
    evolved: "RL Loop 结果",
    teacher: "老师",
    bot: "基线",
    outside: "文件与模块",
  },
  forms: {
    checkpoint: "Snake Lab 网络",
    onnx: "ONNX 模型",
    sb3: "SB3 模型",
    python: "Python bot",
    program: "外部程序",
    built_in: "内置",
  },
  assisted: "有辅助",
  assistedHelp: "“有辅助”的策略在对局中屏蔽了会碰撞的动作，或由手写的技能决定走法。",
  ofExperiment: (number) => `实验 ${number} 的试验`,
  pretrained: {
    title: "预训练策略",
    board: "地图",
    anyBoard: "任意",
    families: {
      fast: "fast 配方：小型 MLP，输入为人工设计的特征。",
      vision: "vision 配方：CNN → ViT，只看原始棋盘。",
    },
    none: "当前安装不含预训练策略。",
    score: "策略成绩",
    method: (wins, games) =>
      `纯网络（无搜索、无动作屏蔽）在 ${games} 局未见过的对局中获胜 ${wins} 局。范围为 95% 置信区间。`,
    madeBy: (seed) => `训练命令（随机种子 ${seed}）`,
  },
  pins: {
    subtitle: "命名保存的 checkpoint 和你自己的智能体：不受清理和初始化影响，各命令均可使用其名称。",
    none: "暂无固定的 checkpoint",
    noneHelp: "每个阶段只保留 best 和最新 10 个 checkpoint。选择一个并点击“固定”，即可长期保留。",
    choose: "选择 checkpoint",
    name: "名称",
    example: "基线",
    unnamed: "请先填写名称",
    source: "来源",
    form: "形式",
    own: "Bot、SB3 模型和 ONNX 文件需通过命令行固定",
    file: "下载这份文件，各命令均可将它用作策略",
    when: "固定时间",
    pin: "固定",
    pinTitle: (policy) => `固定 ${policy}`,
    pinHelp: "将以此名称保留一份副本，直到你删除它。",
    pinned: (name) => `已固定为 ${name}`,
    unpin: (name) => ({
      label: `删除 ${name}`,
      question: `删除已固定的 ${name}？`,
      warning: "将删除这份权重副本，它可能是仅存的一份，且无法撤销。",
      confirm: "确认删除",
      done: `已删除 ${name}`,
    }),
  },
  start: {
    button: "由此开始训练",
    title: (policy) => `从 ${policy} 开始训练`,
    help: "训练将从这份权重及其配方开始。前置 Stage 必须已完成。",
    noStage: "所有 Stage 均已开始，请新增或初始化一个 Stage。",
    from: "起点",
    untrained: "未训练的网络",
  },
};

export function usePolicyMessages() {
  return { en, zh }[useLanguage().language];
}
