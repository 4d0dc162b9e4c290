import { useLanguage } from "./language";

const en = {
  title: "What a policy thinks",
  help: "Draws any policy's probabilities on the board, with the teacher's move, the safe moves and a ViT's attention.",
  show: "Show",
  hide: "Hide",
  showAll: "Show what a policy thinks",
  hideAll: "Hide what the policy thinks",
  policy: "Policy to ask",
  nobody: "Only the teacher",
  asking: "Asking the job worker…",
  over: "There is no move to make here.",
  failed: "There is no answer",
  moves: "The three moves",
  standings: {
    best: "Teacher's move",
    guess: "Teacher's guess",
    safe: "Safe",
    unsafe: "Risky",
  },
  attention: {
    show: "Show attention",
    help: "The ViT's last layer attends most where the orange is strongest. Its convolutions also read the board.",
  },
  waste: {
    total: (wasted: string, saved: string) =>
      `Steps wasted against the teacher's routes: ${wasted}. Saved: ${saved}.`,
    worst: "Go to the longest detour",
    eaten: (steps: string) => `Steps to this food: ${steps}.`,
    uneaten: (steps: string) => `Steps without reaching this food: ${steps}.`,
    route: (steps: string) => `The teacher takes ${steps}.`,
    noRoute: "The teacher finds no way there.",
  },
};

const zh: typeof en = {
  title: "策略的想法",
  help: "在地图上画出任一策略的动作概率，以及老师的走法、安全动作和 ViT 的注意力。",
  show: "显示",
  hide: "隐藏",
  showAll: "显示策略的想法",
  hideAll: "隐藏策略的想法",
  policy: "询问的策略",
  nobody: "只看老师",
  asking: "正在询问任务 worker…",
  over: "此处没有下一步。",
  failed: "未能得到回答",
  moves: "三个动作",
  standings: { best: "老师的走法", guess: "老师的无奈之选", safe: "安全", unsafe: "有风险" },
  attention: {
    show: "显示注意力",
    help: "橙色越浓，ViT 最后一层对该处的注意力越高。它的卷积层也会读取地图。",
  },
  waste: {
    total: (wasted, saved) => `与老师的路线相比，多走 ${wasted} 步，少走 ${saved} 步。`,
    worst: "跳到最长的绕路",
    eaten: (steps) => `吃到这个食物用了 ${steps} 步，`,
    uneaten: (steps) => `走了 ${steps} 步仍未吃到这个食物，`,
    route: (steps) => `老师需要 ${steps} 步。`,
    noRoute: "老师也找不到路。",
  },
};

export function useInsightMessages() {
  return { en, zh }[useLanguage().language];
}
