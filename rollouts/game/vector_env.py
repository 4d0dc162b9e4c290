"""A batch of games as a Gymnasium vector environment, stepped in one compiled call."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.env_options import RENDERING, checked_actions, picture, rules_from, view_named
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import ACTIONS, END_REASONS, STEP_CAP
from rollouts.game.views.base import Observations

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
        **rewards: float,
    ) -> None:
        self.boards = Boards.new(rules_from(size, max_steps, starving, rewards), np.arange(num_envs))
        self._view = view_named(view)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = self._view.space(size)
        self.single_action_space = Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        self._restart((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        return self._view.observe(self.boards), self._info()

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        ended_before = self.boards.finished
        rewards = self.boards.step(checked_actions(actions))
        if ended_before.any():
            self._restart(ended_before)
        truncated = self.boards.games["ending"] == STEP_CAP
        return (
            self._view.observe(self.boards),
            rewards,
            self.boards.finished & ~truncated,
            truncated,
            self._info(),
        )

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        if self.render_mode != "rgb_array":
            return None
        return tuple(picture(self.boards, index) for index in range(self.num_envs))

    def _restart(self, which: Flags) -> None:
        self.boards.restart(np.flatnonzero(which), draw_seeds(self.np_random, int(which.sum())))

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
