"""Playing whole games in a batch, and keeping the record of some."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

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
    assisted: bool = False  # whether a mask chose among the player's moves
    faults: Mapping[str, str] = field(default_factory=dict)  # for each cause of a forfeit, its first case

    def part(self, which: slice) -> "Outcomes":
        names = ("steps", "lengths", "endings", "rewards", "recorded")
        return replace(self, **{name: getattr(self, name)[which] for name in names})

    @classmethod
    def joined(cls, batches: Sequence["Outcomes"]) -> "Outcomes":
        names = ("steps", "lengths", "endings", "rewards")
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(one, name) for one in batches]) for name in names
        }
        return replace(batches[-1], recorded=[game for one in batches for game in one.recorded], **columns)


class Segment(NamedTuple):
    """Some steps of each game. What lies beyond a game's end means nothing."""

    actions: NDArray[np.integer]  # (games, steps)
    foods: NDArray[np.int32]  # (games, steps), as each step left it
    probabilities: Any  # (games, steps, 3), or None if the player has none
    rewards: NDArray[np.float64]  # (games,), summed

    @classmethod
    def blank(cls, games: int, steps: int) -> "Segment":
        actions, foods = np.zeros((games, steps), np.uint8), np.zeros((games, steps), np.int32)
        return cls(actions, foods, np.zeros((games, steps, 3), np.float32), np.zeros(games))


class _TrajectoryBuffer:
    """What happened at each step of the recorded games. Rows are games, columns are steps."""

    def __init__(self, games: int) -> None:
        self.actions, self.foods, self.probabilities, _ = Segment.blank(games, 1024)
        self.has_probabilities = False

    def write(self, steps: slice, games: NDArray[np.int64], segment: Segment) -> None:
        while steps.stop > self.actions.shape[1]:
            self.actions = np.hstack([self.actions] * 2)
            self.foods = np.hstack([self.foods] * 2)
            self.probabilities = np.hstack([self.probabilities] * 2)
        # A slice is several times quicker, and until one of the games ends it says the same.
        rows = slice(None) if len(games) == len(self.actions) else games
        self.actions[rows, steps] = segment.actions[: len(games)]
        self.foods[rows, steps] = segment.foods[: len(games)]
        if segment.probabilities is not None:
            self.probabilities[rows, steps] = segment.probabilities[: len(games)]
            self.has_probabilities = True


def one_step(decide: Callable[[Boards], Decision], boards: Boards) -> Segment:
    actions, shares = decide(boards)
    rewards = boards.step(actions)
    return Segment(
        actions[:, None], boards.games["food"][:, None], None if shares is None else shares[:, None], rewards
    )


class RolloutBatch:
    """A batch of games played to their ends, a little at a time so that the caller can watch and stop."""

    def __init__(
        self,
        rules: Rules,
        seeds: Sequence[int] | NDArray[np.int64],
        record: int = 0,
        start: Boards | None = None,
    ) -> None:
        """With a `start` at step 0, the seeds decide only the foods to come."""
        self._seeds = seeds
        self._live = Boards.new(rules, seeds) if start is None else start
        if start is not None:
            start.reseed(seeds)
        self._starts = self._live.take(np.arange(min(record, len(seeds))))
        self._results = self._live.games.copy()
        self._numbers = np.arange(len(seeds))  # of the live games, ascending: the recorded ones come first
        self._rewards = np.zeros(len(seeds))
        self._buffer = _TrajectoryBuffer(len(self._starts))
        self.steps = 0

    @property
    def over(self) -> bool:
        return len(self._live) == 0

    def progress(self) -> tuple[int, int]:
        """Cells filled, and cells to fill, over all games; a finished game counts as full.

        One that circles without eating counts as its share of the step cap, so that it still moves the bar.
        """
        cells = self._live.size**2
        total = cells * len(self._results)
        played = int(self._live.games["steps"].max(initial=0))
        of_the_cap = min(cells * played // self._live.rules.max_steps, cells - 1)
        filled = np.maximum(self._live.games["length"], of_the_cap)
        return total - cells * len(self._live) + int(filled.sum()), total

    def advance(self, decide: Callable[[Boards], Decision]) -> None:
        self.play_on(partial(one_step, decide))

    def play_on(self, play: Callable[[Boards], Segment]) -> None:
        """Let `play` step the unfinished games as far as it likes, or play some whole and begin no other."""
        first = int(self._live.games["steps"][0])
        segment = play(self._live)
        self._rewards[self._numbers] += segment.rewards
        steps = slice(first, first + segment.actions.shape[1])
        if recorded := self._numbers.searchsorted(len(self._starts)):
            self._buffer.write(steps, self._numbers[:recorded], segment)
        self.steps += segment.actions.shape[1]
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
        start, result, buffer = self._starts.games[number], self._results[number], self._buffer
        steps = result["steps"]
        shown = np.concatenate([[start["food"]], buffer.foods[number, :steps]])
        # A new food is never where the last one was: the head is there.
        foods = shown[(np.diff(shown, prepend=NOWHERE) != 0) & (shown != NOWHERE)]
        return PlayedGame(
            rules=self._live.rules,
            seed=int(self._seeds[number]),
            start=np.array(self._starts.state(number)["snake"], np.int32),
            start_direction=int(start["direction"]),
            actions=buffer.actions[number, :steps].astype(np.uint8),
            foods=self._live.points(foods),
            probabilities=buffer.probabilities[number, :steps].copy() if buffer.has_probabilities else None,
            end_reason=END_REASONS[int(result["ending"])],
            length=int(result["length"]),
            reward_total=float(self._rewards[number]),
        )
