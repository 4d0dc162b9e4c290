import type { EndReason, Rewards, RolloutDocument } from "./types";

const FOOD_REWARD = 1;
const DEATH_REWARD = -10;

/** The facts as they stand after a step. */
export interface StepFacts {
  ending: EndReason | null;
  ate: boolean;
  closer: number;
  hunger: number;
  length: number;
}

function endingReward(rewards: Rewards, ending: EndReason, coverage: number): number {
  if (ending === "win") return rewards.completion_bonus;
  const death = ending === "step_cap" ? 0 : DEATH_REWARD;
  return death - rewards.terminal_incomplete_beta * (1 - coverage);
}

/** The twin of `rollouts/game/rewards.py`, held to it by games that Python wrote. */
export function stepReward({ rewards, size, max_steps }: RolloutDocument["meta"], facts: StepFacts) {
  if (!rewards || !max_steps) return null;
  let reward = rewards.distance_shaping * facts.closer;
  if (facts.ate) reward += FOOD_REWARD;
  if (facts.hunger > rewards.hunger_grace_steps) reward -= rewards.hunger_budget / max_steps;
  if (facts.ending) reward += endingReward(rewards, facts.ending, facts.length / size ** 2);
  return reward;
}
