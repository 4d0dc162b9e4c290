"""The reward of one step. Plain Python, so that the engine compiles the very function a replay calls."""

from rollouts.game.terms import BODY, PLAYING, STARVED, WALL, WIN, Rules

FOOD_REWARD = 1.0
DEATH_REWARD = -10.0


def step_reward(rules: Rules, ending: int, ate: bool, closer: int, hunger: int, length: int) -> float:
    """Return the reward of a step, from the facts as they stand after it.

    `closer` is how much nearer the head came, by Manhattan distance, to the food that was there before
    the step: 0 after a collision, which does not move the snake. `hunger` is the steps since the last food.
    """
    rewards = rules.rewards
    reward = rewards.distance_shaping * closer
    if ate:
        reward += FOOD_REWARD
    if hunger > rewards.hunger_grace_steps:
        reward -= rewards.hunger_budget / rules.max_steps
    if ending in (WALL, BODY, STARVED):
        reward += DEATH_REWARD
    if ending == WIN:
        reward += rewards.completion_bonus
    elif ending != PLAYING:
        reward -= rewards.terminal_incomplete_beta * (1.0 - length / rules.size**2)
    return reward
