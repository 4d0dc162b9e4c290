"""Policies on the reporting seeds, and how they differ, for the commands, the jobs and Python alike."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rollouts import recording
from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Outcomes
from rollouts.game.terms import WIN, auto_step_cap
from rollouts.placing import start_boards
from rollouts.schema import Rollout
from rollouts.starts import Starts
from stages.errors import BadParameter, SnakeLabError
from stages.formats.pins import PolicyFacts
from stages.storage.records import JsonObject
from stages.terms import PhaseName, now_ms
from training.evaluation.intervals import CONFIDENCE, mean_interval, paired_rate_interval
from training.evaluation.scoring import UNWATCHED, play_games, report, unseen_seeds
from training.evaluation.verdicts import judged
from training.monitoring import Activity, Monitor, Unwatched
from training.policies.outside.base import OutsidePolicy
from training.policies.policy import Policy
from training.scores import (
    MAX_MOVE_SECONDS,
    SHARES,
    Difference,
    PairFigures,
    PolicyScore,
    Span,
    Standings,
    board_for,
    possible_gaps,
    possible_steps,
)

RECORDED_STEPS = 2**24  # at 17 bytes each, what a batch may hold if all its games reach the step cap
NOTABLE_GAMES = 12


class Unplayable(OutsidePolicy):
    """Stands in for an entrant that cannot play. It forfeits each game, so that its row has the reason."""

    def __init__(self, error: SnakeLabError) -> None:
        super().__init__("")
        self.error, self.own_seconds = error, 0.0

    def attempt(self, boards: Boards) -> Decision:
        return np.full(len(boards), self.forfeit("raised", self.error.message), np.int64), None


@dataclass(frozen=True)
class TimedOutcomes(Outcomes):
    seconds: float = 0.0  # of all the moves: a bot's own, and for any other policy the games' wall time


@dataclass(frozen=True)
class Contest:
    size: int
    seeds: list[int]
    move_seconds: float
    has_rivals: bool  # then a policy that fails forfeits, and the rest play on
    starts: Starts | None = None

    @classmethod
    def of(
        cls,
        policies: Sequence[Policy],
        size: int | None,
        games: int,
        seed: int,
        move_seconds: float,
        starts: Starts | None = None,
    ) -> "Contest":
        if not 0 < move_seconds <= MAX_MOVE_SECONDS:
            raise BadParameter(
                "bad_parameter", f"A move's time must be above 0, and at most {MAX_MOVE_SECONDS} s."
            )
        size = board_for([policy.size for policy in policies], size, starts)
        learned = {seed for policy in policies for seed in policy.learned_seeds}
        return cls(size, unseen_seeds(seed, games, learned), move_seconds, len(policies) > 1, starts)

    def terms(self, seed: int) -> JsonObject:
        """What a comparison's result says of its games. `seed` is the one that picked them."""
        starts = {"starts": self.starts.label.model_dump()} if self.starts else {}
        return {"size": self.size, "games": len(self.seeds), "seed": seed, **starts}

    def play(self, policy: Policy, monitor: Monitor = UNWATCHED) -> TimedOutcomes:
        return self._play(policy, slice(0, None), 0, monitor)

    def record(
        self, policy: Policy, known: PolicyFacts, keep: Callable[[int, Rollout], None], monitor: Monitor
    ) -> TimedOutcomes:
        """Each game goes to `keep`, with its index among the seeds."""
        # A rollout file must name a phase. What follows no BC of ours counts as BC, as a teacher's games do.
        phase: PhaseName = "ppo" if known.phase in ("ppo", "evolve") else "bc"
        metadata, batches = recording.Metadata(phase, "comparison", known.episode or 0, now_ms()), []
        at_once = RECORDED_STEPS // auto_step_cap(self.size)
        for first in range(0, len(self.seeds), at_once):
            count = min(at_once, len(self.seeds) - first)
            part = Part(monitor, first, count, len(self.seeds))
            played = self._play(policy, slice(first, first + count), count, part)
            for index, game in enumerate(played.recorded, first):
                part.report("evaluating", 1, 1)  # long games take seconds to store, and may be cancelled
                rollout = recording.record(game, metadata, index + 1, with_steps=False)
                rollout["meta"]["policy"] = known.name
                if self.starts:
                    rollout["meta"]["starts"] = str(self.starts.label)
                keep(index, rollout)
            batches.append(replace(played, recorded=[]))
        seconds = sum(batch.seconds for batch in batches)
        return replace(TimedOutcomes(**vars(Outcomes.joined(batches))), seconds=seconds)

    def _play(self, policy: Policy, games: slice, record: int, monitor: Monitor) -> TimedOutcomes:
        usual, policy.move_seconds = policy.move_seconds, self.move_seconds
        try:
            with closing(policy):
                rules, seeds = policy.whole_game_rules(self.size), self.seeds[games]
                start = start_boards(self.starts, rules, seeds, games.start) if self.starts else None
                if self.has_rivals and _own_seconds(policy) is None:
                    policy.player()(Boards.new(rules, [0]))  # loading compiled code is no part of a move
                began = _clock(policy)
                played = play_games(policy, rules, seeds, record=record, monitor=monitor, start=start)
                return TimedOutcomes(**vars(played), seconds=_clock(policy) - began)
        except BadParameter as error:
            if not self.has_rivals:
                raise
            return self._play(Unplayable(error), games, record, monitor)
        finally:
            policy.move_seconds = usual


def _own_seconds(policy: Policy) -> float | None:
    return policy.own_seconds if isinstance(policy, OutsidePolicy) else None


def _clock(policy: Policy) -> float:
    own = _own_seconds(policy)
    return time.perf_counter() if own is None else own


@dataclass(frozen=True)
class Part(Unwatched):
    """Reports the progress of `count` items as a part of the whole's."""

    whole: Monitor
    before: int
    count: int
    of: int

    def report(self, activity: Activity, done: int, total: int) -> None:
        self.whole.report(activity, self.before * total + self.count * done, self.of * total)


def pair_up(
    outcomes: Sequence[Outcomes], first: int, second: int, confidence: float, starts: Starts | None = None
) -> PairFigures:
    one, other = outcomes[first], outcomes[second]
    won, other_won, games = one.endings == WIN, other.endings == WIN, len(one.steps)
    gains, losses, both = int((won & ~other_won).sum()), int((other_won & ~won).sum()), won & other_won
    steps, lengths = one.steps - other.steps, one.lengths - other.lengths
    return PairFigures(
        first=first,
        second=second,
        games=games,
        alike=int(((steps == 0) & (lengths == 0) & (one.endings == other.endings)).sum()),
        both_won=int(both.sum()),
        only_first_won=gains,
        only_second_won=losses,
        win_rate=Difference(
            mean=(gains - losses) / games, interval=paired_rate_interval(gains, losses, games, confidence)
        ),
        steps_to_win=_mean_of(steps[both], confidence, possible_steps(one.size, starts))
        if both.any()
        else None,
        coverage=_mean_of(lengths / one.size**2, confidence, SHARES),
        notable_games=np.lexsort((-abs(steps), -abs(lengths), won == other_won))[:NOTABLE_GAMES].tolist(),
    )


def _mean_of(differences: NDArray[np.number], confidence: float, each: Span) -> Difference:
    interval = mean_interval(differences, confidence, within=possible_gaps(each))
    return Difference(mean=float(differences.mean()), interval=interval)


def compare_outcomes(
    names: list[str], outcomes: Sequence[Outcomes], monitor: Monitor = UNWATCHED, starts: Starts | None = None
) -> Standings:
    """The pairs share the chance of an error between them (Bonferroni), so more policies find no more."""
    couples = list(combinations(range(len(names)), 2))
    confidence, figures = 1 - (1 - CONFIDENCE) / max(len(couples), 1), list[PairFigures]()
    for first, second in couples:
        # A large contest's intervals take seconds, and may be cancelled.
        monitor.report("evaluating", len(figures) + 1, len(couples))
        figures.append(pair_up(outcomes, first, second, confidence, starts))
    scores = [
        PolicyScore(**vars(report(own, starts)), policy=name)
        for name, own in zip(names, outcomes, strict=True)
    ]
    return judged(scores, figures, confidence)
