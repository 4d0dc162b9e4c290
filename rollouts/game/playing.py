"""Playing whole games in a batch, and keeping the record of some."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.state import NOWHERE
from rollouts.game.terms import END_REASONS, PlayedGame, Rules

# The actions, (games,), and their probabilities, (games, 3), if the player has any.
Decision = tuple[NDArray[np.int64], NDArray[np.float32] | None]


@dataclass(frozen=True)
class Outcomes:
    """How each game ended, in the order of the seeds."""

    size: int
    steps: NDArray[np.int32]
    lengths: NDArray[np.int32]
    endings: NDArray[np.int32]  # keys of END_REASONS
    rewards: NDArray[np.float64]
    recorded: list[PlayedGame]


class _Tape:
    """What happened at each step of the recorded games. Rows are steps, columns are games."""

    def __init__(self, games: int) -> None:
        self.actions = np.zeros((1024, games), np.uint8)
        self.foods = np.zeros((1024, games), np.int32)  # as each step left it
        self.probabilities = np.zeros((1024, games, 3), np.float32)
        self.has_probabilities = False

    def write(
        self, step: int, games: NDArray[np.int64], decision: Decision, foods: NDArray[np.int32]
    ) -> None:
        if step == len(self.actions):
            self.actions = np.concatenate([self.actions] * 2)
            self.foods = np.concatenate([self.foods] * 2)
            self.probabilities = np.concatenate([self.probabilities] * 2)
        actions, probabilities = decision
        # A slice is several times quicker, and until one of the games ends it says the same.
        columns = slice(None) if len(games) == self.actions.shape[1] else games
        self.actions[step, columns] = actions[: len(games)]
        self.foods[step, columns] = foods[: len(games)]
        if probabilities is not None:
            self.probabilities[step, columns] = probabilities[: len(games)]
            self.has_probabilities = True


class Match:
    """A batch of games played to their ends, a step at a time so that the caller can watch and stop."""

    def __init__(self, rules: Rules, seeds: Sequence[int] | NDArray[np.int64], record: int = 0) -> None:
        self._seeds = seeds
        self._live = Boards.new(rules, seeds)
        self._starts = self._live.games[:record].copy()
        self._results = self._live.games.copy()
        self._numbers = np.arange(len(seeds))  # of the live games, ascending: the recorded ones come first
        self._rewards = np.zeros(len(seeds))
        self._tape = _Tape(len(self._starts))
        self.steps = 0

    @property
    def over(self) -> bool:
        return len(self._live) == 0

    def progress(self) -> tuple[int, int]:
        """Cells filled, and cells to fill, over all games; a finished game counts as full."""
        cells = self._live.size**2
        total = cells * len(self._results)
        return total - cells * len(self._live) + int(self._live.games["length"].sum()), total

    def advance(self, decide: Callable[[Boards], Decision]) -> None:
        decision = decide(self._live)
        self._rewards[self._numbers] += self._live.step(decision[0])
        if taped := self._numbers.searchsorted(len(self._starts)):
            self._tape.write(self.steps, self._numbers[:taped], decision, self._live.games["food"])
        self.steps += 1
        finished = self._live.finished
        if finished.any():
            self._results[self._numbers[finished]] = self._live.games[finished]
            self._live, self._numbers = self._live.take(np.flatnonzero(~finished)), self._numbers[~finished]

    def outcomes(self) -> Outcomes:
        results = self._results
        recorded = [self._recorded(number) for number in range(len(self._starts))]
        return Outcomes(
            self._live.size, results["steps"], results["length"], results["ending"], self._rewards, recorded
        )

    def _recorded(self, number: int) -> PlayedGame:
        start, result, tape = self._starts[number], self._results[number], self._tape
        steps = result["steps"]
        shown = np.concatenate([[start["food"]], tape.foods[:steps, number]])
        # A new food is never where the last one was: the head is there.
        foods = shown[(np.diff(shown, prepend=NOWHERE) != 0) & (shown != NOWHERE)]
        return PlayedGame(
            rules=self._live.rules,
            seed=int(self._seeds[number]),
            start=self._live.points([start["head"], start["tail"]]),
            start_direction=int(start["direction"]),
            actions=tape.actions[:steps, number].copy(),
            foods=self._live.points(foods),
            probabilities=tape.probabilities[:steps, number].copy() if tape.has_probabilities else None,
            end_reason=END_REASONS[int(result["ending"])],
            length=int(result["length"]),
            reward_total=float(self._rewards[number]),
        )
