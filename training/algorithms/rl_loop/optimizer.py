"""Policy gradient on the attributions, anchored by a target policy that follows softly."""

import copy
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from training.algorithms.optimization import Indices, Optimizer, Terms
from training.algorithms.rl_loop.agents import Agent
from training.algorithms.rl_loop.counterfactuals import Trial
from training.algorithms.rl_loop.envs.base import Floats, Positions, joined
from training.algorithms.rl_loop.playing import Trajectory
from training.algorithms.sampling.replay_buffer import ReplayBuffer
from training.monitoring import Progress
from training.policies.checkpoints import copy_to_cpu
from training.settings.rl_loop import Effort, Learning

# A sample in which all the safe actions did alike would only take the place of one that teaches.
LEAST_PREFERENCE = 0.25  # in logits: the credit times the sharpness
STEPS_SHARING_OUTCOME = 32
WEIGHT_DECAY = 0.01
ANCHOR_BATCHES = 64  # the ordinary positions kept, in batches


class Samples(NamedTuple):
    observations: NDArray[Any]
    credit: NDArray[np.float32]  # (samples, actions), from −1 to 1


def samples_of_trials(trials: list[Trial], sharpness: float) -> Samples | None:
    positions, credits = [], []
    for trial in trials:
        credit = trial.credit()
        if np.ptp(credit) * sharpness >= LEAST_PREFERENCE:
            positions.append(trial.position)
            credits.append(credit)
    return Samples(joined(positions).observe(), np.array(credits, np.float32)) if positions else None


def samples_of_outcomes(
    games: list[Trajectory], advantages: Floats, actions: int, random: np.random.Generator
) -> Samples:
    """With attribution off: each of a sample of a game's moves is credited with the whole game's outcome."""
    positions, credits = [], []
    for game, advantage in zip(games, advantages, strict=True):
        steps = sample_steps(game, STEPS_SHARING_OUTCOME, random)
        positions.append(game.at(steps))
        credits.append(np.eye(actions)[game.actions[steps]] * advantage)
    return Samples(joined(positions).observe(), np.concatenate(credits).astype(np.float32))


def sample_steps(game: Trajectory, count: int, random: np.random.Generator) -> NDArray[np.int64]:
    return np.sort(random.choice(len(game), min(count, len(game)), replace=False))


def sample_positions(games: list[Trajectory], count: int, random: np.random.Generator) -> Positions:
    return joined([game.at(sample_steps(game, -(-count // len(games)), random)) for game in games])


class Memory(ReplayBuffer):
    """It is drawn from with replacement and by age, so that a resume draws the same rows."""

    MAX_BYTES = 256 * 2**20  # a whole-board observation of a large board is 40 KB

    def add(self, *columns: NDArray[Any]) -> None:
        self._capacity = min(self._capacity, max(self.MAX_BYTES // columns[0][0].nbytes, 1))
        super().add(*columns)

    def rows(self, ages: NDArray[np.int64]) -> list[Tensor]:
        """Row 0 is the oldest."""
        places = (self._added - len(self) + ages) % self._capacity
        return [torch.from_numpy(column[places]) for column in self._columns]


def attribution_loss(logits: Tensor, credit: Tensor, sharpness: float) -> Tensor:
    """−log E[exp(sharpness · credit)] over the policy's actions.

    For small credits its gradient is the plain policy gradient, Σ π(a) · credit(a) · ∇log π(a), times
    the sharpness. Unlike that, it does not vanish where the policy is sure of a move that loses.
    """
    return -(logits.log_softmax(dim=1) + sharpness * credit).logsumexp(dim=1).mean()


def anchor_loss(logits: Tensor, target_logits: Tensor) -> Tensor:
    """Holds the gaps between logits. A KL would let a sure policy's margins wear away at almost no cost."""
    return (logits - target_logits).var(dim=1, correction=0).mean()


class PolicyOptimizer:
    """The learner takes the noisy steps. The target, their running average, is the policy that plays."""

    def __init__(self, agent: Agent, learning: Learning, effort: Effort) -> None:
        self._learning, self._effort, self._micro_batch = learning, effort, agent.micro_batch
        # In eval mode throughout: hard positions are no sample to take batch norm's statistics from.
        self.learner, self.target = (copy.deepcopy(agent.network).eval() for _ in range(2))
        self.target.requires_grad_(False)
        self._device = next(self.learner.parameters()).device
        self._optimizer = Optimizer(self.learner, WEIGHT_DECAY, max_grad_norm=0)
        self.hard = Memory(learning.replay_size)
        self.ordinary = Memory(ANCHOR_BATCHES * effort.anchor_batch)

    def update(self, steps: int, random: np.random.Generator, progress: Progress) -> None:
        for _ in range(steps if len(self.hard) else 0):
            self._find_gradient(random, progress)
            self._optimizer.step(self._learning.learning_rate)
            with torch.no_grad():
                for follower, leader in zip(self.target.parameters(), self.learner.parameters(), strict=True):
                    follower.lerp_(leader, self._learning.target_rate)

    def _find_gradient(self, random: np.random.Generator, progress: Progress) -> None:
        observations, credit = self._draw(self.hard, self._learning.batch_size, random)

        def attribution(part: Indices) -> Terms:
            logits = self.learner(observations[part])
            return {"loss": attribution_loss(logits, credit[part], self._effort.sharpness)}

        self._optimizer.backward(np.arange(len(credit)), self._micro_batch, attribution, progress)
        if not (self._effort.anchor_weight and len(self.ordinary)):
            return
        (ordinary,) = self._draw(self.ordinary, self._effort.anchor_batch, random)

        def anchor(part: Indices) -> Terms:
            seen = ordinary[part]
            return {"loss": self._effort.anchor_weight * anchor_loss(self.learner(seen), self.target(seen))}

        found = {weights: weights.grad for weights in self.learner.parameters() if weights.grad is not None}
        self._optimizer.backward(np.arange(len(ordinary)), self._micro_batch, anchor, progress)
        for weights, gradient in found.items():  # `backward` began again from none
            weights.grad = gradient if weights.grad is None else gradient + weights.grad

    def _draw(self, memory: Memory, count: int, random: np.random.Generator) -> list[Tensor]:
        return [column.to(self._device) for column in memory.rows(random.integers(len(memory), size=count))]

    def snapshot(self) -> dict[str, Any]:
        networks = {"learner": self.learner.state_dict(), "target": self.target.state_dict()}
        replay = self.hard.rows(np.arange(len(self.hard)))
        return copy_to_cpu(networks | {"adamw": self._optimizer.state_dict()["optimizer"], "hard": replay})

    def restore(self, state: dict[str, Any]) -> None:
        self.learner.load_state_dict(state["learner"])
        self.target.load_state_dict(state["target"])
        self._optimizer.load_state_dict({"optimizer": state["adamw"]})
        if state["hard"]:
            self.hard.add(*(column.numpy() for column in state["hard"]))
