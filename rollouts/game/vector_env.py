"""A batch of games as a Gymnasium vector environment, stepped in one compiled call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.env import (
    RENDERING,
    cap_terminates,
    checked_actions,
    checked_options,
    picture,
    rules_from,
    view_named,
)
from rollouts.game.positions import restart_at
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import ACTIONS, END_REASONS, STEP_CAP
from rollouts.game.views.base import Observations
from rollouts.states import State
from stages.errors import BadParameter

Flags = NDArray[np.bool_]
_REASON_NAMES = np.array([END_REASONS.get(ending) for ending in range(len(END_REASONS) + 1)], object)


class SnakeVectorEnv(VectorEnv):
    """Takes the options of `SnakeEnv`. A finished game restarts on the next step, whatever its action."""

    metadata = RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        size: int = 10,
        max_steps: int | None = None,
        starving: bool = True,
        view: str = "grid",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **rewards: float,
    ) -> None:
        # Gymnasium's own limit, which it leaves to a vector environment to apply. The lower cap holds.
        caps = (max_steps, max_steps if max_episode_steps is None else max_episode_steps)
        rules = min(rules_from(size, cap, starving, rewards) for cap in caps)
        self.boards = Boards.new(rules, np.arange(num_envs))
        self.view = view_named(view)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = self.view.space(size)
        self.single_action_space = Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        given = checked_options(options, "state", "reset_mask")
        which = given.get("reset_mask", np.ones(self.num_envs, np.bool_))
        if isinstance(seed, Sequence):
            self._restart_from(seed, which)
        else:
            super().reset(seed=seed)
            self._restart(which)
        if "state" in given:
            self._restart_at(given["state"], which)
        return self.view.observe(self.boards), self._info()

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        ended_before = self.boards.finished
        rewards = self.boards.step(checked_actions(actions))
        if ended_before.any():
            self._restart(ended_before)
        truncated = self.boards.games["ending"] == STEP_CAP
        terminated = self.boards.finished & (~truncated | cap_terminates(self.boards.rules))
        return self.view.observe(self.boards), rewards, terminated, truncated, self._info()

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        if self.render_mode != "rgb_array":
            return None
        return tuple(picture(self.boards, index) for index in range(self.num_envs))

    def action_masks(self) -> Flags:
        return self.boards.action_masks()

    def _restart_at(self, given: State | Sequence[State], which: Flags) -> None:
        """One state for all the games, or one for each."""
        states = given if isinstance(given, Sequence) else [given] * self.num_envs
        if len(states) != self.num_envs:
            raise BadParameter("bad_state", f"Expected {self.num_envs} states, not {len(states)}.")
        for index in np.flatnonzero(which).tolist():
            restart_at(self.boards, index, states[index])

    def _restart(self, which: Flags) -> None:
        self.boards.restart(np.flatnonzero(which), draw_seeds(self.np_random, int(which.sum())))

    def _restart_from(self, seeds: Sequence[int | None], which: Flags) -> None:
        """Each game starts as a single environment would from its seed. Together they fix the rest."""
        if len(seeds) != self.num_envs:
            raise BadParameter("bad_seed", f"Expected {self.num_envs} seeds, not {len(seeds)}.")
        own = [self.np_random if seed is None else np_random(seed)[0] for seed in seeds]
        starts = np.concatenate([draw_seeds(random, 1) for random in own])
        self.np_random = np.random.default_rng(starts)
        self.boards.restart(np.flatnonzero(which), starts[which])

    def _info(self) -> dict[str, Any]:
        lengths, finished = self.boards.games["length"].copy(), self.boards.finished
        every = np.ones(self.num_envs, np.bool_)
        info = {
            "length": lengths,
            "_length": every,
            "coverage": lengths / self.boards.size**2,
            "_coverage": every,
        }
        if finished.any():
            info |= {"end_reason": _REASON_NAMES[self.boards.games["ending"]], "_end_reason": finished}
        return info
