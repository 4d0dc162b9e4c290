"""Snake as a Gymnasium environment, and the options, checks and picture that the vector one shares."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.positions import restart_at
from rollouts.game.seeds import draw_seeds
from rollouts.game.state import NOWHERE
from rollouts.game.terms import (
    ACTIONS,
    END_REASONS,
    MAX_SIZE,
    MAX_STEPS,
    MIN_SIZE,
    PLAYING,
    STEP_CAP,
    Rewards,
    Rules,
    auto_step_cap,
    check_size,
)
from rollouts.game.views.ahead import AHEAD, AHEAD2
from rollouts.game.views.base import Observations, View
from rollouts.game.views.grid import CHANNELS, GRID
from rollouts.states import Point, read_point
from stages.errors import BadParameter

VIEWS = {"grid": GRID, "ahead": AHEAD, "ahead2": AHEAD2}
RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 15}

CELL_PIXELS = 16
EMPTY, TAIL, NECK, HEAD, FOOD = (24, 26, 33), (38, 82, 140), (96, 170, 255), (255, 255, 255), (255, 176, 32)


def rules_from(size: int, max_steps: int | None, starving: bool, rewards: Mapping[str, Any]) -> Rules:
    size = check_size(size)
    cap = auto_step_cap(size) if max_steps is None else max_steps
    if not isinstance(cap, int | np.integer) or not 1 <= cap <= MAX_STEPS:
        raise BadParameter(
            "bad_setting", f"max_steps must be a whole number from 1 to {MAX_STEPS}, not {cap!r}."
        )
    if unknown := sorted(set(rewards) - set(Rewards._fields)):
        raise BadParameter("bad_setting", f"The Snake environment has no option {unknown[0]!r}.")
    amounts = {
        name: type(default)(rewards.get(name, default)) for name, default in Rewards()._asdict().items()
    }
    return Rules(size, int(cap), bool(starving), Rewards(**amounts))


def view_named(name: str) -> View:
    if name not in VIEWS:
        raise BadParameter("bad_setting", f"view must be one of {', '.join(VIEWS)}, not {name!r}.")
    return VIEWS[name]


def view_with_shape(shape: tuple[int | None, ...]) -> tuple[View, int | None]:
    """The view that a model with this input takes, and the one board size that it fixes, if any."""
    for view in (AHEAD, AHEAD2):
        if shape == view.shape(MIN_SIZE):
            return view, None
    side = shape[-1] if shape else 0
    if shape == (CHANNELS, side, side) and (side is None or MIN_SIZE <= side <= MAX_SIZE):
        return GRID, side
    ours = (
        f"`grid` is ({CHANNELS}, N, N), `ahead` {AHEAD.shape(MIN_SIZE)} and `ahead2` {AHEAD2.shape(MIN_SIZE)}"
    )
    raise BadParameter("bad_policy", f"The model takes observations of the shape {shape}, but {ours}.")


def checked_actions(actions: Any) -> NDArray[np.int64]:
    moves = np.asarray(actions)
    if moves.dtype.kind not in "iu" or ((moves < 0) | (moves > 2)).any():
        raise BadParameter("bad_action", "An action is 0 (left), 1 (straight) or 2 (right).")
    return moves


def checked_options(options: Mapping[str, Any] | None, *known: str) -> Mapping[str, Any]:
    for name in options or {}:
        if name not in known:
            raise BadParameter(
                "bad_setting", f"reset has no option {name!r}: it takes {' and '.join(known)}."
            )
    return options or {}


def cap_terminates(rules: Rules) -> bool:
    """A learner bootstraps where a game is only truncated. With a penalty too, the ending counts twice."""
    return bool(rules.rewards.terminal_incomplete_beta)


def picture(boards: Boards, index: int) -> NDArray[np.uint8]:
    game = boards.games[index]
    order = (boards.entered_at[index, :, None] + game["length"] - game["moves"]) / game["length"]
    colours = np.where(order > 0, np.add(TAIL, order * np.subtract(NECK, TAIL)), EMPTY).astype(np.uint8)
    colours[game["head"]] = HEAD
    if game["food"] != NOWHERE:
        colours[game["food"]] = FOOD
    return colours.reshape(boards.size, boards.size, 3).repeat(CELL_PIXELS, 0).repeat(CELL_PIXELS, 1)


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
        self._foods: deque[Point] = deque()
        self.render_mode = render_mode
        self.observation_space = self._view.space(size)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        given = checked_options(options, "state", "foods")
        super().reset(seed=seed)
        self.boards.restart([0], draw_seeds(self.np_random, 1))
        if "state" in given:
            restart_at(self.boards, 0, given["state"])
        self._foods = deque(read_point(cell, self.boards.size, "a food") for cell in given.get("foods", ()))
        return self._view.observe(self.boards)[0], self._info()

    def step(self, action: np.int64) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        reward = float(self.boards.step(checked_actions([action]))[0])
        self._serve_food()
        ending = int(self.boards.games["ending"][0])
        terminated = cap_terminates(self.boards.rules) if ending == STEP_CAP else ending != PLAYING
        return self._view.observe(self.boards)[0], reward, terminated, ending == STEP_CAP, self._info()

    def render(self) -> NDArray[np.uint8] | None:
        return picture(self.boards, 0) if self.render_mode == "rgb_array" else None

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that do not collide, or all three if each does."""
        return self.boards.action_masks()[0]

    def state(self) -> dict[str, Any]:
        """The position in the form that a policy's `act` takes."""
        return self.boards.state(0)

    def _serve_food(self) -> None:
        """After a meal, the next of `foods` takes the place of the one that was drawn."""
        game = self.boards.games[0]
        if self._foods and game["hunger"] == 0 and game["food"] != NOWHERE:
            x, y = self._foods.popleft()
            if [x, y] not in self.state()["snake"]:  # other moves may have put the snake there
                game["food"] = y * self.boards.size + x

    def _info(self) -> dict[str, Any]:
        game = self.boards.games[0]
        ending = {} if game["ending"] == PLAYING else {"end_reason": END_REASONS[game["ending"]]}
        return {
            "length": int(game["length"]),
            "coverage": int(game["length"]) / self.boards.size**2,
            **ending,
        }
