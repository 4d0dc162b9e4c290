"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.env_options import RENDERING, checked_actions, picture, rules_from, view_named
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import ACTIONS, END_REASONS, PLAYING, STEP_CAP
from rollouts.game.views.base import Observations


class SnakeEnv(gymnasium.Env[Observations, np.int64]):
    """Actions are 0 (left), 1 (straight) and 2 (right). Further keywords set the fields of `Rewards`."""

    metadata = RENDERING

    def __init__(
        self,
        size: int = 10,
        max_steps: int | None = None,
        starving: bool = True,
        view: str = "grid",
        render_mode: str | None = None,
        **rewards: float,
    ) -> None:
        self.boards = Boards.new(rules_from(size, max_steps, starving, rewards), [0])
        self._view = view_named(view)
        self.render_mode = render_mode
        self.observation_space = self._view.space(size)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        self.boards.restart([0], draw_seeds(self.np_random, 1))
        return self._view.observe(self.boards)[0], self._info()

    def step(self, action: np.int64) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        reward = float(self.boards.step(checked_actions([action]))[0])
        ending = int(self.boards.games["ending"][0])
        terminated = ending not in (PLAYING, STEP_CAP)
        return self._view.observe(self.boards)[0], reward, terminated, ending == STEP_CAP, self._info()

    def render(self) -> NDArray[np.uint8] | None:
        return picture(self.boards, 0) if self.render_mode == "rgb_array" else None

    def state(self) -> dict[str, Any]:
        """The position in the form that a policy's `act` takes."""
        return self.boards.state(0)

    def _info(self) -> dict[str, Any]:
        game = self.boards.games[0]
        ending = {} if game["ending"] == PLAYING else {"end_reason": END_REASONS[game["ending"]]}
        return {
            "length": int(game["length"]),
            "coverage": int(game["length"]) / self.boards.size**2,
            **ending,
        }
