"""Snake as an environment of the loop, with the compiled questions that it asks of a board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rollouts.game import engine
from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.engine import step_game
from rollouts.game.state import GAME, NOWHERE, Cells, Game, Games, can_enter, distance, neighbour
from rollouts.game.terms import BODY, LEFT, PLAYING, RIGHT, STARVED, STEP_CAP, STRAIGHT, WALL, WIN, Rules
from rollouts.game.views.base import Observations, View
from training.algorithms.rl_loop.envs.base import KEYS, Environment, Flags, Floats, Ints, Positions, Step
from training.settings.rl_loop import Effort

TRAP_RATIO = 0.5  # a move is called a trap if it leaves at most this share of the other move's room


@compiled
def reachable_share(game: Game, entered_at: Cells, size: int, scratch: Cells) -> float:
    """The share of the free cells that the head can get to while the body stays where it is."""
    queue, seen = scratch[0], scratch[1]
    seen[:] = 0
    queue[0], queued, visited, free_reached = game.head, 1, 0, 0
    while visited < queued:
        for direction in range(4):
            cell = neighbour(queue[visited], direction, size)
            if cell != NOWHERE and not seen[cell] and can_enter(game, entered_at, cell):
                seen[cell], queue[queued] = 1, cell
                queued += 1
                free_reached += cell != game.tail
        visited += 1
    free = size * size - game.length
    return free_reached / free if free else 1.0


@compiled
def step_and_measure(
    games: Games,
    entered_at: Cells,
    actions: NDArray[np.int64],
    rules: Rules,
    scratch: Cells,
    measures: NDArray[np.float64],
) -> None:
    """Fill `measures` with the quality (taken at each food and at the end), the headway and the reward."""
    for index in range(len(games)):
        game: Game = games[index]
        food, before = game.food, distance(game.head, game.food, rules.size)
        measures[2, index] = step_game(game, entered_at[index], actions[index], rules)
        measures[1, index] = before - distance(game.head, food, rules.size)
        if game.ending != PLAYING and game.ending != WIN:
            measures[0, index] = 0.0
        elif game.hunger == 0:
            measures[0, index] = reachable_share(game, entered_at[index], rules.size, scratch)
        else:
            measures[0, index] = np.nan


@compiled
def mark_distinct(games: Games, entered_at: Cells, distinct: NDArray[np.bool_]) -> None:
    """Whether each board differs from the one before it, in anything but the foods to come."""
    for index in range(len(games)):
        game: Game = games[index]
        before: Game = games[index - 1]
        alike = index > 0 and game.food == before.food and game.head == before.head
        alike = alike and game.length == before.length and game.hunger == before.hunger
        alike = alike and game.steps == before.steps
        cell = 0
        while alike and cell < entered_at.shape[1]:
            alike = entered_at[index, cell] == entered_at[index - 1, cell]
            cell += 1
        distinct[index] = not alike


def _scratch(size: int) -> np.ndarray:
    return np.empty((2, size * size + 1), np.int32)


@dataclass
class SnakePositions(Positions):
    boards: Boards
    view: View
    cap_saves: bool

    def __len__(self) -> int:
        return len(self.boards)

    def copies(self, which: Ints) -> Self:
        return replace(self, boards=self.boards.take(which))

    def joined(self, others: Sequence[Self]) -> Self:
        return replace(self, boards=Boards.joined([self.boards, *(other.boards for other in others)]))

    def reseed(self, seeds: Ints) -> None:
        self.boards.reseed(seeds)

    def observe(self) -> Observations:
        return self.view.observe(self.boards)

    def allowed(self) -> Flags:
        boards, allowed = self.boards, np.empty((len(self), 3), bool)
        engine.mark_survivable(boards.games, boards.entered_at, boards.size, allowed)
        return allowed

    def distinct(self) -> Flags:
        """False for a board that looks just like the one before it, as copies do until their next food."""
        distinct = np.empty(len(self), bool)
        mark_distinct(self.boards.games, self.boards.entered_at, distinct)
        return distinct

    def keys(self) -> Ints:
        """Positions are alike if the head is in the same cell, facing the same way, at a like length."""
        games = self.boards.games
        sixteenths = games["length"] * 16 // (self.boards.size**2 + 1)
        return ((games["head"] * 4 + games["direction"]) * 16 + sixteenths).astype(np.int64) % KEYS

    def step(self, actions: Ints, overtime: bool) -> Step:
        boards, measures = self.boards, np.empty((3, len(self)))
        step_and_measure(
            boards.games, boards.entered_at, actions, boards.rules, _scratch(boards.size), measures
        )
        ending = boards.games["ending"]
        # Waiting for a food tells a snake that got away from one that goes round in circles.
        succeeded = boards.games["hunger"] == 0 if overtime else ending == WIN
        if self.cap_saves:
            succeeded |= (ending == STEP_CAP) & (boards.games["hunger"] < boards.size**2)
        died = (ending == WALL) | (ending == BODY) | (ending == STARVED)
        return Step((ending != PLAYING) | succeeded, succeeded, died, *measures)

    def along(self, actions: Ints, stops: Ints) -> Self:
        copies = self.copies(np.zeros(len(stops), np.int64))
        boards, played = copies.boards, int(self.boards.games["steps"][0])
        from_the_start = np.concatenate([np.zeros(played, np.uint8), actions.astype(np.uint8)])
        engine.replay_in_turn(boards.games, boards.entered_at, from_the_start, boards.rules, stops + played)
        return copies

    def pack(self, index: int) -> list[int]:
        """The game's record as 32-bit words, then the body's cells from the head on."""
        game = self.boards.games[index]
        body = np.argsort(-self.boards.entered_at[index])[: game["length"]]
        record = np.zeros(1, GAME)
        record[0] = game.item()  # field by field, so that the padding is zero
        return [*record.view(np.int32).tolist(), *body.tolist()]


class SnakeEnvironment(Environment):
    action_names = ("left", "straight", "right")
    time_limit = np.inf  # the rules have a cap of their own
    starts_untrained = ranks_progress = False

    def __init__(self, rules: Rules, view: View, *, cap_saves: bool = False) -> None:
        """With `cap_saves`, a snake that is alive and fed at the step cap has succeeded."""
        self.rules, self._view, self._cap_saves = rules, view, cap_saves
        self.name = f"Snake {rules.size}×{rules.size}"
        self.steps_per_discount = rules.size  # about one food; by the step, a win would be worth nothing
        fewer = min((10 / rules.size) ** 2, 1.0)
        self.effort = Effort(
            explorations=0.25,
            verifications=0.25,
            reflections=0.6,
            updates=1.0,
            horizon=rules.size**2,  # by then the whole body has moved on, and any trap has sprung
            sharpness=6.0,
            anchor_weight=10.0,
            anchor_batch=256,
            eval_games=max(8, round(100 * fewer)),
            held_out_games=max(40, round(500 * fewer)),
            target_success=1.0,
        )

    def start(self, seeds: Ints) -> SnakePositions:
        return SnakePositions(Boards.new(self.rules, seeds), self._view, self._cap_saves)

    def unpack(self, packed: Sequence[int]) -> SnakePositions:
        boards, words = Boards.blank(self.rules, 1), GAME.itemsize // 4
        boards.games[:] = np.array(packed[:words], np.int32).view(GAME)
        body = np.array(packed[words:])
        boards.entered_at[0, body] = boards.games["moves"][0] - np.arange(len(body))
        return SnakePositions(boards, self._view, self._cap_saves)

    def efficiency(self, steps: Floats, headway: Floats, succeeded: Flags) -> Floats:
        """The headway on the way to a food adds up to the shortest distance to it."""
        return np.clip(headway / steps, 0.0, 1.0)

    def attainment(self, efficiency: Floats, measures: Floats) -> Floats:
        """Quality is measured once for each food, so this grows with the coverage."""
        return measures / self.rules.size**2

    def steps_stalled(self, last: Positions) -> int:
        """A dash for the food just before starving would teach the policy to break its own safe habits."""
        assert isinstance(last, SnakePositions)
        return max(int(last.boards.games["hunger"][0]) - self.rules.size**2 - self.rules.size, 0)

    def features(self, position: Positions, action: int) -> dict[str, float]:
        assert isinstance(position, SnakePositions)
        before, after, cells = position.boards.games[0], position.one(0), self.rules.size**2
        step = after.step(np.array([action]), overtime=False)
        game, entered_at = after.boards.games[0], after.boards.entered_at[0]
        crashed = game["ending"] in (WALL, BODY)
        room = reachable_share(game, entered_at, self.rules.size, _scratch(self.rules.size))
        return {
            "is_left": float(action == LEFT),
            "is_straight": float(action == STRAIGHT),
            "is_right": float(action == RIGHT),
            "is_unsafe": float(crashed),
            "hits_wall": float(game["ending"] == WALL),
            "towards_food": float(step.headway[0] > 0),
            "reachable_cells": 0.0 if crashed else float(round(room * (cells - game["length"]))),
            "free_cells": float(cells - game["length"]),
            "coverage": float(before["length"] / cells),
            "steps_since_food": float(before["hunger"]),
        }

    def diagnose(self, taken: dict[str, float], other: dict[str, float]) -> tuple[str, str]:
        if taken["is_unsafe"]:
            return ("wall", "hits the wall") if taken["hits_wall"] else ("body", "runs into the body")
        if taken["steps_since_food"] > self.rules.size**2:
            return "circling", f"goes on circling, {taken['steps_since_food']:.0f} steps after the last food"
        if taken["reachable_cells"] < TRAP_RATIO * other["reachable_cells"]:
            room = f"{taken['reachable_cells']:.0f} of the {taken['free_cells']:.0f} free cells"
            return "trap", f"shuts the head in with {room}"
        return "worse", "leads where the policy does not find its way out"
