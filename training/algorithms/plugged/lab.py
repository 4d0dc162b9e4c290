"""What a plug-in algorithm is handed: the network to train, games to play, and how far the run has got."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from rollouts.fields import Positions, packed, unpacked
from rollouts.game.boards import Boards
from rollouts.game.env import cap_terminates
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import STEP_CAP
from training.algorithms.base import Setup
from training.algorithms.rewards import PaidBoards, reward_of
from training.algorithms.sampling.starts import restart_finished
from training.policies.outside.parts import checked_choices
from training.registry import Part
from training.settings.schema import MAX_GAMES


class Transition(NamedTuple):
    """One move of each game, as tensors on the network's device."""

    observations: Tensor
    actions: Tensor
    rewards: Tensor
    next_observations: Tensor  # where the move led, even if a new game has begun since
    terminated: Tensor  # the game is over, and nothing more would be paid
    truncated: Tensor  # the step cap cut it, so its value goes on


class Lab:
    def __init__(self, part: Part, setups: Sequence[Setup]) -> None:
        own, ppo = setups[-1], setups[-1].settings.ppo
        self.network, self.random = own.network, own.random
        self.actions = own.network.policy_head.out_features
        self.sizes = [setup.size for setup in reversed(setups)]  # the stage's own first
        self.steps, self.reward = 0, 0.0  # of all its games since the phase began, and what the game paid
        self.round_steps = int(ppo.episodes_per_train) * ppo.rollout_steps * len(setups)
        self.budget_steps = int(ppo.budget_rounds) * self.round_steps
        self.part, self._setups = part, {setup.size: setup for setup in setups}
        self.asked_sizes: set[int] = set()
        self.stop_requested = lambda: False

    @property
    def progress(self) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return min(self.steps / self.budget_steps, 1.0)

    def games(self, count: int, size: int | None = None) -> "Games":
        """So many games at once, on the stage's board or another of `sizes`."""
        if size not in (None, *self.sizes):
            raise self.part.fault(f"asks for games on {size}×{size}, which snake.more_sizes does not name")
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_GAMES:
            raise self.part.fault(f"must ask for 1 to {MAX_GAMES:,} games at once, not {count!r:.40}")
        self.asked_sizes.add(size or self.sizes[0])
        return Games(self, self._setups[size or self.sizes[0]], count)


class Games:
    """Games that go on from round to round. One that ends is replaced at once."""

    def __init__(self, lab: Lab, setup: Setup, count: int) -> None:
        self._lab, self._view, self._skills = lab, setup.view, setup.network.architecture.skills
        self._reward, self.size = reward_of(setup), setup.size
        self._boards = Boards.blank(setup.rules(setup.settings.ppo.rollout_max_steps), count)
        self.restart()

    def __len__(self) -> int:
        return len(self._boards)

    @property
    def positions(self) -> Positions:
        return Positions(self._boards.copy())

    def restart(self) -> None:
        self._boards = Boards.new(self._boards.rules, draw_seeds(self._lab.random, len(self)))
        self.observations = self._observed(self._boards)

    def step(self, actions: Tensor | ArrayLike) -> Transition:
        lab, boards, before = self._lab, self._boards, self.observations
        given = actions.detach().cpu() if isinstance(actions, Tensor) else actions
        chosen = checked_choices(lab.part, given, len(self), lab.actions)
        moves = self._skills.moves(boards)[np.arange(len(self)), chosen] if self._skills else chosen
        moved = PaidBoards.of(boards, self._reward)
        lab.reward += float(moved.step(moves).sum())
        lab.steps += len(self)
        finished, after = boards.finished, self._observed(boards)
        truncated = (boards.games["ending"] == STEP_CAP) & (not cap_terminates(boards.rules))
        self.observations, ended = after, np.flatnonzero(finished)
        if len(ended):
            restart_finished(boards, lab.random)
            self.observations = after.clone()
            self.observations[ended] = self._observed(boards.take(ended))
        parts = chosen, moved.paid.astype(np.float32), finished & ~truncated, truncated
        actions, rewards, terminated, cut = (torch.as_tensor(part, device=after.device) for part in parts)
        return Transition(before, actions, rewards, after, terminated, cut)

    def _observed(self, boards: Boards) -> Tensor:
        return torch.from_numpy(self._view.observe(boards)).to(self._lab.network.device)

    def state_dict(self) -> dict[str, Any]:
        return {"packed": torch.from_numpy(packed(self._boards))}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._boards = unpacked(self._boards.rules, state["packed"].numpy())
        self.observations = self._observed(self._boards)
