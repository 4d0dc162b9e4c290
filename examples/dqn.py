"""Double DQN (van Hasselt et al., 2016), on the 11 features that most Snake tutorials use.

Load it with SNAKE_PLUGINS, and set snake.algorithm=dqn, snake.view=classic and snake.reward=classic.
"""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from training import register_algorithm, register_reward, register_view, setting
from training.plug_ins import Lab, Move, Positions, Transition


def classic(games: Positions) -> np.ndarray:
    """Danger to the left, ahead and to the right; the heading; and on which sides the food lies."""
    heading = games.direction[:, None] == np.arange(4)
    return np.hstack([games.collides, heading, games.food < games.head, games.food > games.head])


def food_and_death(move: Move) -> np.ndarray:
    return 1.0 * move.ate - 1.0 * move.died


class ReplayBuffer:
    """The newest transitions. It has no `state_dict`, so it is not saved, and fills again after a resume."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.added, self.columns = capacity, 0, list[Tensor]()

    def add(self, step: Transition) -> None:
        self.columns = self.columns or [part.new_empty(self.capacity, *part.shape[1:]) for part in step]
        rows = (self.added + torch.arange(len(step.actions))) % self.capacity
        for column, part in zip(self.columns, step, strict=True):
            column[rows] = part
        self.added += len(rows)

    def sample(self, count: int) -> Transition:
        rows = torch.randint(min(self.added, self.capacity), (count,))
        return Transition(*(column[rows] for column in self.columns))


@dataclass
class DoubleDqn:
    """The network's three outputs are Q-values, so its argmax, which the lab scores, is the greedy move."""

    lab: Lab
    lr: float = setting(1e-3, "The learning rate, which falls to a tenth over the budget.", above=0)
    gamma: float = setting(0.9, "The discount.", at_least=0, at_most=1)
    exploration: float = setting(0.2, "The share of the budget over which ε falls from 1 to 0.01.", above=0)
    tau: float = setting(0.01, "How far the target network follows at each update.", above=0, at_most=1)
    environments: int = setting(128, "Games played at once. An update makes one move in each.", at_least=1)
    batch_size: int = setting(256, "Transitions in an update.", at_least=1)
    buffer_size: int = setting(100_000, "Transitions kept.", at_least=1)
    q_values = True

    def __post_init__(self) -> None:
        self.online, self.target = self.lab.network, deepcopy(self.lab.network)
        self.games, self.buffer = self.lab.games(self.environments), ReplayBuffer(self.buffer_size)
        self.optimizer = torch.optim.Adam(self.online.parameters())

    def update(self) -> dict[str, Tensor | float]:
        epsilon = max(1 - self.lab.progress / self.exploration, 0.01)
        self.buffer.add(self.games.step(self.explore(epsilon)))
        loss = self.loss(self.buffer.sample(self.batch_size))
        self.optimizer.param_groups[0]["lr"] = self.lr * (1 - 0.9 * self.lab.progress)
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        for target, online in zip(self.target.parameters(), self.online.parameters(), strict=True):
            target.data.lerp_(online.data, self.tau)
        return {"loss": loss, "epsilon": epsilon}

    @torch.no_grad()
    def explore(self, epsilon: float) -> Tensor:
        greedy = self.online(self.games.observations).argmax(dim=1).cpu()
        at_random = torch.randint_like(greedy, self.lab.actions)
        return torch.where(torch.rand(len(greedy)) < epsilon, at_random, greedy)

    def loss(self, batch: Transition) -> Tensor:
        """The online network chooses the next move, and the target network values it."""
        with torch.no_grad():
            best = self.online(batch.next_observations).argmax(dim=1, keepdim=True)
            future = self.target(batch.next_observations).gather(1, best).flatten()
        values = self.online(batch.observations).gather(1, batch.actions[:, None]).flatten()
        return smooth_l1_loss(values, batch.rewards + self.gamma * future * ~batch.terminated)


register_view("classic", classic)
register_reward("classic", food_and_death)
register_algorithm("DQN", DoubleDqn)
