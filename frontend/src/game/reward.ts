import type { EndReason, Rewards, RolloutDocument } from "./types";

// For files from before these were settings.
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
  if (ending === "unfinished") return 0;
  const death = ending === "step_cap" ? 0 : (rewards.death_reward ?? DEATH_REWARD);
  return death - rewards.terminal_incomplete_beta * (1 - coverage);
}

/** The twin of `step_reward` in `rollouts/game/terms.py`, held to it by games that Python wrote. */
export function stepReward({ rewards, size, max_steps }: RolloutDocument["meta"], facts: StepFacts) {
  if (!rewards || !max_steps) return null;
  let reward = rewards.distance_shaping * facts.closer;
  if (facts.ate) reward += rewards.food_reward ?? FOOD_REWARD;
  if (facts.hunger > rewards.hunger_grace_steps) reward -= rewards.hunger_budget / max_steps;
  if (facts.ending) reward += endingReward(rewards, facts.ending, facts.length / size ** 2);
  return reward;
}
