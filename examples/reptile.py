"""Reptile (Nichol, Achiam and Schulman, 2018), with board sizes as its tasks.

Does it adapt to an unseen board in fewer steps than plain training on the same boards? Run this file to see.
Both start from nothing, spend the same steps on the same A2C, and then adapt by that A2C.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor
from torch.distributions import Categorical

import training
from training import setting
from training.plug_ins import Games, Lab

SEEN, OTHERS_SEEN, UNSEEN = 6, "4,8", 10
REWARDS = {"snake.food_reward": 1, "snake.death_reward": -1, "snake.hunger_budget": 0}
COMMON = REWARDS | {"ppo.episodes_per_train": 1, "snake.ranking_games": 100}
TRAINING = COMMON | {"ppo.budget_rounds": 1, "ppo.rollout_steps": 460_800, "snake.more_sizes": OTHERS_SEEN}
ADAPTING = COMMON | {"ppo.budget_rounds": 6, "ppo.rollout_steps": 20_480, "snake.algorithm": "joint"}


@dataclass
class Joint:
    """Advantage actor-critic (Mnih et al., 2016). The boards take turns."""

    lab: Lab
    lr: float = setting(1e-3, "The learning rate.", above=0)
    gamma: float = setting(0.95, "The discount.", at_least=0, at_most=1)

    def __post_init__(self) -> None:
        self.boards = [self.lab.games(64, size) for size in self.lab.sizes]
        self.optimizer = torch.optim.Adam(self.lab.network.parameters(), self.lr, betas=(0.0, 0.999))

    def update(self) -> dict[str, float]:
        return {"loss": fmean(map(self.learn, self.boards))}

    def learn(self, games: Games) -> float:
        """One optimizer step, on the next eight moves of each game."""
        observations, actions, returns = self.collect(games, 8)
        logits, values = self.lab.network.logits_and_values(observations)
        moves, advantages = Categorical(logits=logits), returns - values
        loss = -moves.log_prob(actions) * advantages.detach() + 0.5 * advantages**2 - 0.01 * moves.entropy()
        self.optimizer.zero_grad()
        loss.mean().backward()
        self.optimizer.step()
        return loss.mean().item()

    @torch.no_grad()
    def collect(self, games: Games, moves: int) -> tuple[Tensor, Tensor, Tensor]:
        network = self.lab.network
        steps = [games.step(Categorical(logits=network(games.observations)).sample()) for _ in range(moves)]
        returns = [network.logits_and_values(games.observations)[1]]
        for step in reversed(steps):
            returns.insert(0, step.rewards + self.gamma * returns[0] * ~(step.terminated | step.truncated))
        observations, actions, *_ = map(torch.cat, zip(*steps, strict=True))
        return observations, actions, torch.cat(returns[:-1])


@dataclass
class Reptile(Joint):
    """It trains on one board for a while, and then keeps only a share of the change."""

    inner_steps: int = setting(8, "Optimizer steps on one board.", at_least=1)
    meta_lr: float = setting(1.0, "The share that is kept, which falls to 0 over the budget.", above=0)

    def update(self) -> dict[str, float]:
        before, share = deepcopy(self.lab.network), self.meta_lr * (1 - self.lab.progress)
        games = self.boards[self.lab.random.integers(len(self.boards))]
        loss = fmean(self.learn(games) for _ in range(self.inner_steps))
        for weights, old in zip(self.lab.network.parameters(), before.parameters(), strict=True):
            weights.data.lerp_(old.data, 1 - share)
        return {"loss": loss}


training.register_algorithm("Joint", Joint)
training.register_algorithm("Reptile", Reptile)


def adapt(policy: str, seed: int, name: str) -> dict[int, float]:
    """Its coverage of the unseen board, by the steps that it has trained there."""
    training.experiment(name, UNSEEN, seeds=[seed], inherit=policy, settings=ADAPTING, games=20)
    return {row["env_steps"]: round(row["coverage"], 3) for row in training.curves(name)}


def study(seeds: Sequence[int], name: str = "reptile") -> None:
    vary = {"snake.algorithm": ["reptile", "joint"]}
    found = training.experiment(name, SEEN, recipe="scratch", seeds=seeds, vary=vary, settings=TRAINING)
    for variant in found["variants"]:
        for trial in variant["trials"]:
            own = f"{name}: {variant['settings']['snake.algorithm']}, seed {trial['seed']}"
            print(own, adapt(trial["policy"], trial["seed"], own), flush=True)


if __name__ == "__main__":
    study(seeds=range(3))
