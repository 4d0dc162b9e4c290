import { useLanguage } from "./language";

const EN_WAYS = {
  bc: "BC on its moves",
  demonstrations: "BC on demonstrations",
  masking: "masking to its safe moves",
  shaping: "shaping by its routes",
  privileged_critic: "a critic that sees its routes",
  safety: "the safety term",
  imitation: "the imitation term",
  hard_positions: "hard positions",
  lookahead: "lookahead",
  starts: "starting positions from its games",
  plug_in: "a plug-in that asks it",
  skills: "hand-written skills that make the moves",
};

type Way = keyof typeof EN_WAYS | "inherited" | "unknown";

const en = {
  ways: EN_WAYS,
  none: "No teacher helped.",
  helped: (ways: string[]) => `A teacher helped: ${ways.join(", ")}.`,
  inherited: "That includes its help to the inherited weights.",
  unknown: "Part of these weights' past is not on record, and a teacher may have helped there.",
};

const zh: typeof en = {
  ways: {
    bc: "用 BC 模仿它的走法",
    demonstrations: "用 BC 模仿示范对局",
    masking: "只采样它认为安全的动作",
    shaping: "按它的路线塑造奖励",
    privileged_critic: "critic 能看到它的路线",
    safety: "安全损失",
    imitation: "模仿损失",
    hard_positions: "困难局面",
    lookahead: "前瞻",
    starts: "从它的对局中取起始局面",
    plug_in: "有插件向它询问",
    skills: "由手写的技能决定走法",
  },
  none: "没有借助老师。",
  helped: (ways) => `借助了老师：${ways.join("、")}。`,
  inherited: "其中包括它对所继承权重的帮助。",
  unknown: "这份权重的部分来历没有记录，那部分可能借助过老师。",
};

/** Turns a result's `teacher_help` into sentences. */
export function useTeacherHelpWords() {
  const t = { en, zh }[useLanguage().language];
  return (help: readonly Way[]): string => {
    const ways = help.flatMap((way) => (way === "inherited" || way === "unknown" ? [] : t.ways[way]));
    const remarks = (["inherited", "unknown"] as const).filter((remark) => help.includes(remark));
    const sentences = [...(ways.length > 0 ? [t.helped(ways)] : []), ...remarks.map((remark) => t[remark])];
    return sentences.join(" ") || t.none;
  };
}
