"""Calls a plug-in's function and checks what it gives, so that a mistake is told by its name and place."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from rollouts.fields import Positions
from rollouts.game.boards import Boards
from rollouts.game.state import Cells
from rollouts.game.teachers.base import Mask, Teacher, one_hot
from rollouts.game.terms import ACTIONS, Rules, auto_step_cap
from rollouts.game.views.base import Observations, View
from stages.errors import SnakeLabError, UnknownNetwork
from training.monitoring import Stopped
from training.policies.outside.plugins import load_plugins
from training.policies.outside.user_code import describe
from training.registry import LOSS_WEIGHTS, TABLES, VIEWS, Kind, Part, teacher_for

SAMPLE_GAMES = 7  # unlike any other side of an array, so that a transposed one is caught


def part_named(kind: Kind, name: str) -> Part:
    if name not in TABLES[kind]:
        load_plugins()
    if name not in TABLES[kind]:
        raise not_registered(f"The {kind} {name!r}")
    return TABLES[kind][name]


def not_registered(what: str) -> UnknownNetwork:
    message = f"{what} is not registered: name its plug-in in SNAKE_PLUGINS, or install it."
    return UnknownNetwork("unknown_network", message)


@contextmanager
def blaming(part: Part) -> Iterator[None]:
    """A refusal of ours passes, since it may be about another plug-in that this one has called."""
    try:
        yield
    except (SnakeLabError, Stopped):
        raise
    except (Exception, SystemExit) as error:
        raise part.fault(f"failed with {describe(error)}") from error


def checked_numbers(part: Part, given: object, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    with blaming(part):
        numbers = np.asarray(given)
    if numbers.dtype.kind not in "biuf":
        raise part.fault(f"must give an array of numbers, not {given!r:.40}")
    if shape is not None and numbers.shape != shape:
        raise part.fault(f"must give the shape {shape} for {shape[0]} games, not {numbers.shape}")
    if numbers.dtype.kind == "f" and not np.isfinite(numbers).all():
        raise part.fault("gave NaN or an infinity")
    return numbers


def checked_choices(part: Part, given: object, games: int, choices: int = len(ACTIONS)) -> NDArray[np.int64]:
    chosen = checked_numbers(part, given, (games,))
    if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= choices:
        raise part.fault(f"must choose by whole numbers from 0 to {choices - 1}, not {chosen!s:.40}")
    return chosen.astype(np.int64)


def sample_games(rules: Rules) -> Boards:
    return Boards.new(rules, np.arange(SAMPLE_GAMES))


class Bound:
    """A plug-in with its settings, and with the teacher if it asks for one."""

    def __init__(
        self, part: Part, values: Mapping[str, Any], teachers: Mapping[int, Teacher] | None = None
    ) -> None:
        weights = LOSS_WEIGHTS.values() if part.kind == "loss" else ()
        self.part = part
        self.keywords = {name: value for name, value in part.keywords(values).items() if name not in weights}
        if part.uses_teacher:
            self.keywords["teacher"] = Advice(teachers or {})

    def __call__(self, *arguments: object) -> Any:
        with blaming(self.part):
            return cast(Any, self.part.code)(*arguments, **self.keywords)


@dataclass(frozen=True)
class Advice:
    """The run's teacher, as a plug-in is handed it."""

    _teachers: Mapping[int, Teacher]  # by the board's size

    def best_moves(self, games: Positions) -> NDArray[np.int64]:
        return self._teachers[games.size].best_moves(games.boards)

    def safe_moves(self, games: Positions) -> Mask:
        return self._teachers[games.size].safe_moves(games.boards)

    def distances(self, games: Positions) -> Cells:
        return self._teachers[games.size].distances(games.boards).reshape(-1, games.size, games.size)


class PluggedView(View):
    """Its shape on a board is what it gives for some new games there."""

    def __init__(self, name: str, values: Mapping[str, Any]) -> None:
        super().__init__(self._shape, (-np.inf, np.inf), self._encode, home=name)
        self._values, self._observe = values, Bound(part_named("view", name), values)
        self._shapes: dict[int, tuple[int, ...]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return PluggedView, (self.home, self._values)

    def _shape(self, size: int) -> tuple[int, ...]:
        if size not in self._shapes:
            part, games = self._observe.part, Positions(sample_games(Rules(size, auto_step_cap(size))))
            shape = checked_numbers(part, self._observe(games)).shape
            if len(shape) < 2 or shape[0] != len(games) or 0 in shape:
                raise part.fault(f"must give the shape ({len(games)}, …) for {len(games)} games, not {shape}")
            self._shapes[size] = shape[1:]
        return self._shapes[size]

    def _encode(self, boards: Boards, observations: Observations) -> None:
        observations[:] = checked_numbers(
            self._observe.part, self._observe(Positions(boards)), observations.shape
        )


def view_of(name: str, values: Mapping[str, Any]) -> View:
    code = part_named("view", name).code
    return resolve_name(code) if isinstance(code, str) else PluggedView(name, values)


def name_of(view: View) -> str:
    return next((name for name, part in VIEWS.items() if part.code == view.home), view.home)


class PluggedTeacher(Teacher):
    """It shows no plan, so its safe moves are those that do not collide, and its routes are straight."""

    def __init__(self, name: str, values: Mapping[str, Any]) -> None:
        self._choose = Bound(part_named("teacher", name), values)

    def best_moves(self, boards: Boards) -> NDArray[np.int64]:
        return checked_choices(self._choose.part, self._choose(Positions(boards)), len(boards))

    def safe_moves(self, boards: Boards) -> Mask:
        return boards.action_masks()

    def usual_steps(self, size: int) -> int:
        return teacher_for("tree", size).usual_steps(size)

    def distances(self, boards: Boards) -> Cells:
        cells = boards.points(np.arange(boards.size**2))
        return abs(cells - Positions(boards).head[:, None]).sum(axis=2, dtype=np.int32)


@dataclass(frozen=True)
class Skills:
    """Hand-written ways to move, between which a network chooses at each step."""

    parts: Sequence[Part]

    @property
    def names(self) -> list[str]:
        return [part.label for part in self.parts]

    def __len__(self) -> int:
        return len(self.parts)

    def __deepcopy__(self, memo: object) -> "Skills":
        return self

    def moves(self, boards: Boards) -> NDArray[np.int64]:
        """(games, skills)."""
        games = Positions(boards)
        return np.column_stack(
            [checked_choices(part, Bound(part, {})(games), len(games)) for part in self.parts]
        )

    def decide(
        self, boards: Boards, shares: NDArray[np.float32]
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The move of the likeliest skill. A move's probability is that of all the skills that make it."""
        moves = self.moves(boards)
        return moves[np.arange(len(boards)), shares.argmax(axis=1)], (shares[..., None] * one_hot(moves)).sum(
            axis=1
        )
