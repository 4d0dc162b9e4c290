"""Plays a batch of positions to their ends."""

from dataclasses import dataclass, field

import numpy as np

from training.evolve.curiosity import Curiosity
from training.evolve.reward import Results, Tally
from training.evolve.selectors import Selector, Turn, bare
from training.evolve.subjects import Player
from training.evolve.trajectories import Notes, Trajectory
from training.evolve.worlds.base import Ints, Positions, World
from training.learners.contracts import Monitor, Unwatched
from training.learners.progress import Stopped


class _Tape:
    def __init__(self) -> None:
        self.rows: list[Ints] = []
        self.notes: list[Notes] = []

    def by_row(self) -> list[Notes]:
        rows = np.concatenate(self.rows)
        order, cuts = np.argsort(rows, kind="stable"), np.bincount(rows).cumsum()[:-1]
        columns = (np.split(column[order], cuts) for column in Notes.joined(self.notes))
        return [Notes(*parts) for parts in zip(*columns, strict=True)]


@dataclass
class Arena:
    """A world with a player in it."""

    world: World
    player: Player
    curiosity: Curiosity
    monitor: Monitor = field(default_factory=Unwatched)

    def play(
        self, live: Positions, select: Selector = bare, limit: float | None = None, tape: _Tape | None = None
    ) -> Results:
        """Play `live` itself, with overtime from the `limit`-th step. Raises `Stopped` on a stop."""
        limit = self.world.time_limit if limit is None else limit
        rows, sums, final, step = np.arange(len(live)), Tally.blank(len(live)), Tally.blank(len(live)), 0
        while len(rows):
            if self.monitor.stop_requested():
                raise Stopped
            probabilities = self.player(live)
            actions = select(Turn(live, probabilities, rows, step))
            novelty = self.curiosity.novelty_of(live.keys(), actions)
            if tape:
                tape.rows.append(rows)
                tape.notes.append(Notes.of(live, probabilities, actions, novelty))
            step += 1
            outcome = live.step(actions, overtime=step >= limit)
            Tally.add(sums, outcome, novelty)
            if outcome.ended.any():
                final[:, rows[outcome.ended]] = sums[:, outcome.ended]
                going = np.flatnonzero(~outcome.ended)
                live, rows, sums = live.keep(going), rows[going], sums.take(going, axis=1)
        return Results.of(self.world, final)

    def record(self, starts: Positions, select: Selector, ids: list[str]) -> tuple[Results, list[Trajectory]]:
        tape = _Tape()
        results = self.play(starts.copies(np.arange(len(starts))), select, tape=tape)
        return results, [
            Trajectory(ids[row], starts.keep(np.array([row])), notes, bool(results.succeeded[row]))
            for row, notes in enumerate(tape.by_row())
        ]
