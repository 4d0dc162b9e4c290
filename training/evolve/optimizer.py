"""Policy gradient on the attributions, anchored by a target policy that follows softly."""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor

from training.evolve.lessons import Replay
from training.evolve.settings import Effort, Learning
from training.evolve.subjects import Subject
from training.learners.descent import Indices, Terms, accumulate_gradient, adamw_options
from training.learners.progress import Progress
from training.policies.checkpoints import copy_to_cpu

WEIGHT_DECAY = 0.01
ANCHOR_BATCHES = 64  # the ordinary positions kept, in batches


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

    def __init__(self, subject: Subject, learning: Learning, effort: Effort) -> None:
        self._learning, self._effort, self._micro_batch = learning, effort, subject.micro_batch
        # In eval mode throughout: hard positions are no sample to take batch norm's statistics from.
        self.learner, self.target = (copy.deepcopy(subject.network).eval() for _ in range(2))
        self.target.requires_grad_(False)
        self._device = next(self.learner.parameters()).device
        options = adamw_options(self._device, WEIGHT_DECAY)
        self._adamw = torch.optim.AdamW(self.learner.parameters(), lr=learning.learning_rate, **options)
        self.hard = Replay(learning.replay_size)
        self.ordinary = Replay(ANCHOR_BATCHES * effort.anchor_batch)

    def update(self, steps: int, random: np.random.Generator, progress: Progress) -> None:
        for _ in range(steps if len(self.hard) else 0):
            self._adamw.zero_grad()
            self._add_attribution_gradient(random, progress)
            if self._effort.anchor_weight and len(self.ordinary):
                self._add_anchor_gradient(random, progress)
            self._adamw.step()
            with torch.no_grad():
                for follower, leader in zip(self.target.parameters(), self.learner.parameters(), strict=True):
                    follower.lerp_(leader, self._learning.target_rate)

    def _add_attribution_gradient(self, random: np.random.Generator, progress: Progress) -> None:
        observations, credit = map(self._tensor, self.hard.sample(self._learning.batch_size, random))

        def terms(part: Indices) -> Terms:
            return {
                "loss": attribution_loss(
                    self.learner(observations[part]), credit[part], self._effort.sharpness
                )
            }

        accumulate_gradient(np.arange(len(credit)), self._micro_batch, terms, progress)

    def _add_anchor_gradient(self, random: np.random.Generator, progress: Progress) -> None:
        (observations,) = map(self._tensor, self.ordinary.sample(self._effort.anchor_batch, random))

        def terms(part: Indices) -> Terms:
            seen = observations[part]
            return {"loss": self._effort.anchor_weight * anchor_loss(self.learner(seen), self.target(seen))}

        accumulate_gradient(np.arange(len(observations)), self._micro_batch, terms, progress)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def snapshot(self) -> dict[str, Any]:
        networks = {"learner": self.learner.state_dict(), "target": self.target.state_dict()}
        replay = [torch.from_numpy(column) for column in self.hard.columns]
        return copy_to_cpu(networks | {"adamw": self._adamw.state_dict()["state"], "hard": replay})

    def restore(self, state: dict[str, Any]) -> None:
        self.learner.load_state_dict(state["learner"])
        self.target.load_state_dict(state["target"])
        self._adamw.load_state_dict(self._adamw.state_dict() | {"state": state["adamw"]})
        self.hard.columns = [column.numpy() for column in state["hard"]]
