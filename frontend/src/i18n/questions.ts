/** The RL Loop stores its questions in English, beside the facts from which they are worded here in Chinese. */

import { MESSAGES } from "./language";

const { zh } = MESSAGES;

interface Move {
  step: number;
  action: string;
  alternative: string;
  cause: string;
  sample_size: number;
  features: Record<string, number>;
}

interface Asked {
  topic: string | null;
  move: Move | null;
  context: Record<string, unknown>;
  as_expected: boolean;
}

type Causes = Record<string, (features: Record<string, number>) => string>;

interface Wording {
  question: string;
  expected_answer: string;
  answer: string;
}

const { L, S, R } = zh.player.actions;
const ACTIONS: Record<string, string> = { left: L, straight: S, right: R };

function actionName(action: string): string {
  return ACTIONS[action] ?? action.replace(/^action (\d+)$/, "动作 $1 ");
}

function reason({ step, action, alternative, cause, sample_size, features }: Move, causes: Causes): string {
  const count = (rate = 0) => Math.round(rate * sample_size);
  const [taken, other] = [count(features.success_rate), count(features.alternative_success_rate)];
  const why = (causes[cause] ?? causes.worse)?.(features);
  return `第 ${step} 步${actionName(action)}${why}${sample_size} 次模拟中成功 ${taken} 次，改为${actionName(alternative)}则成功 ${other} 次。`;
}

function whatIf(move: Move, as_expected: boolean, causes: Causes): Wording {
  const expected_answer = "没有更好的动作。";
  return {
    question: `如果第 ${move.step} 步不选${actionName(move.action)}会怎样？`,
    expected_answer,
    answer: as_expected ? expected_answer : `${actionName(move.alternative)}更好。${reason(move, causes)}`,
  };
}

function whyLost(move: Move | null, causes: Causes): Wording {
  return {
    question: "这局为什么输了？",
    expected_answer: "某一步导致了失败，换一种走法即可挽救。",
    answer: move ? reason(move, causes) : "没有找到能挽救这局的某一步。",
  };
}

function hardPositions({ positions, cured }: Asked["context"]): Wording {
  return {
    question: `策略现在能从这 ${(positions as unknown[] | undefined)?.length} 个困难局面中脱险吗？`,
    expected_answer: "全部都能。",
    answer: `其中 ${cured} 个能。`,
  };
}

const GAINS: Record<string, string> = { return: "它的回报更高，因此", cells: "它走得更远，因此" };

function heldOut({ context: { wins, games, best_wins, decided_by }, as_expected }: Asked): Wording {
  const outcome = as_expected ? `${GAINS[String(decided_by)] ?? "它"}成为新的 best` : "best 不变";
  return {
    question: "策略现在在留出集上胜过 best 了吗？",
    expected_answer: "胜过了。",
    answer: `${games} 局中成功 ${wins} 局，best 成功 ${best_wins} 局：${outcome}。`,
  };
}

/** Returns null for a question that was stored without its facts. */
export function wordInChinese(asked: Asked, causes: Causes): Wording | null {
  const { topic, move } = asked;
  if (topic === "what_if" && move) return whatIf(move, asked.as_expected, causes);
  if (topic === "why_lost") return whyLost(move, causes);
  if (topic === "hard_positions") return hardPositions(asked.context);
  return topic === "held_out" ? heldOut(asked) : null;
}
