"""A comparison from its loading to its result, for the command, the job and Python alike."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

from rollouts.game.terms import END_REASONS
from rollouts.schema import Rollout
from rollouts.starts import Starts
from stages.errors import SnakeLabError
from stages.formats.pins import BOT_FORMS
from stages.terms import DEFAULT_SIZES
from training.evaluation.contest import Contest, TimedOutcomes, Unplayable, compare_outcomes
from training.evaluation.entrants import Entrant
from training.evaluation.scoring import UNWATCHED, summarize
from training.monitoring import Activity, Monitor, Unwatched, cancellable, check_not_cancelled
from training.policies.outside.base import OutsidePolicy
from training.policies.outside.spreading import seat_count
from training.policies.policy import Policy
from training.scores import A_FEW, ComparisonResult, GameByGame

log = logging.getLogger(__name__)

Keep = Callable[[int, int, Rollout], None]  # an entrant's index, a game's, and that game
LOADS_FOR_A_CORE = 4  # so that those which hang hold up no other
REPORT_SECONDS = 0.1
PARTS = 100  # of an entrant's games, in a report of progress


class Tournament:
    """What has been played stays here, so an interrupted contest still has a result."""

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self.entrants = entrants
        self._policies: dict[int, Policy] = {}
        self.busy: dict[int, str] = {}  # the names of those that are loading or playing
        self.played: dict[int, TimedOutcomes] = {}

    def load(self, monitor: Monitor = UNWATCHED) -> None:
        """All before any plays, so that a run beside this cannot trim one meanwhile."""
        apart = [entrant.known.form in BOT_FORMS for entrant in self.entrants]
        self._each(self._load, apart, LOADS_FOR_A_CORE * seat_count(), monitor)
        errors = [policy.error for policy in self.policies if isinstance(policy, Unplayable)]
        if len(errors) == len(self.entrants) and not self._has_submissions:
            raise errors[0]

    def contest(
        self, size: int | None, games: int, seed: int, move_seconds: float, starts: Starts | None
    ) -> Contest:
        if size is None and self._has_submissions and not (starts and starts.positions):
            size = DEFAULT_SIZES[0]  # one entrant's model must not choose the board for all
        return Contest.of(self.policies, size, games, seed, move_seconds, starts)

    def play(self, contest: Contest, monitor: Monitor = UNWATCHED, keep: Keep | None = None) -> None:
        """Bots of one process play side by side. Any other has the cores to itself, so that times are fair.

        `keep` may be called from several threads.
        """
        entries = Counter(map(id, self.policies))  # a program may enter one object twice
        apart = [
            isinstance(policy, OutsidePolicy) and policy.plays_in_one_process and entries[id(policy)] == 1
            for policy in self.policies
        ]
        self._each(partial(self._play, contest, keep), apart, seat_count(), monitor)

    def result(self, contest: Contest, monitor: Monitor = UNWATCHED) -> ComparisonResult:
        """Of those that have played all their games, in the order of `sorted(self.played)`."""
        numbers = sorted(self.played)
        names = [self.entrants[number].name for number in numbers]
        outcomes = [self.played[number] for number in numbers]
        waiting = [entrant.name for number, entrant in enumerate(self.entrants) if number not in numbers]
        return ComparisonResult(
            **vars(compare_outcomes(names, outcomes, monitor, contest.starts)),
            seeds=contest.seeds,
            outcomes=[_game_by_game(own) for own in outcomes],
            seconds_per_move=[own.seconds / int(own.steps.sum()) or None for own in outcomes],
            not_played=waiting or None,
        )

    @property
    def policies(self) -> list[Policy]:
        return [self._policies[number] for number in range(len(self.entrants))]

    @property
    def _has_submissions(self) -> bool:
        return any(entrant.submission for entrant in self.entrants)

    def _load(self, number: int, monitor: Monitor) -> None:
        entrant = self.entrants[number]
        try:
            self._policies[number] = entrant.load()
        except SnakeLabError as error:
            if error.reason == "checkpoint_missing" and not entrant.submission:  # a slip in the command
                raise
            self._policies[number] = Unplayable(error)

    def _play(self, contest: Contest, keep: Keep | None, number: int, monitor: Monitor) -> None:
        entrant, policy = self.entrants[number], self._policies[number]
        if keep:
            self.played[number] = contest.record(policy, entrant.known, partial(keep, number), monitor)
        else:
            self.played[number] = contest.play(policy, monitor)
        if len(self.entrants) > A_FEW:
            score = summarize(self.played[number])
            won = f"won {score.wins} of {score.games}, with coverage {score.coverage:.1%}"
            how = "cannot play" if isinstance(policy, Unplayable) else won
            log.info("%d/%d %s %s", len(self.played), len(self.entrants), entrant.name, how)

    def _each(
        self, work: Callable[[int, Monitor], None], apart: list[bool], at_once: int, monitor: Monitor
    ) -> None:
        """Those that work `apart`, in a process of their own, are waited for in threads."""
        parts = [0] * len(apart)

        def report() -> None:
            check_not_cancelled()
            monitor.report("evaluating", sum(parts), PARTS * len(parts))

        def do(number: int, check_in: Callable[[], None]) -> None:
            self.busy[number] = self.entrants[number].name
            check_in()
            work(number, _Share(parts, number, check_in))
            parts[number] = PARTS
            del self.busy[number]

        tasks = [partial(do, number, check_not_cancelled) for number in range(len(apart)) if apart[number]]
        _in_threads(tasks, at_once, report)
        for number in range(len(apart)):
            if not apart[number]:
                do(number, report)
        report()


@dataclass(frozen=True)
class _Share(Unwatched):
    """Notes one entrant's progress among the others'."""

    parts: list[int]
    number: int
    check_in: Callable[[], None]

    def report(self, activity: Activity, done: int, total: int) -> None:
        self.parts[self.number] = PARTS * done // total
        self.check_in()


class _Halt(threading.Event, Unwatched):
    def stop_requested(self) -> bool:
        return self.is_set()


def _in_threads(tasks: Sequence[Callable[[], None]], at_once: int, meanwhile: Callable[[], None]) -> None:
    """An error in a task or in `meanwhile`, or Ctrl-C, cancels all that are left."""
    halt, threads = _Halt(), ThreadPoolExecutor(at_once, thread_name_prefix="entrants")

    def run(task: Callable[[], None]) -> None:
        with cancellable(halt):
            task()

    try:
        pending = {threads.submit(run, task) for task in tasks}
        while pending:
            meanwhile()
            done, pending = wait(pending, REPORT_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
    finally:
        halt.set()
        threads.shutdown(cancel_futures=True)


def _game_by_game(own: TimedOutcomes) -> GameByGame:
    reasons = [END_REASONS[ending] for ending in own.endings.tolist()]
    return GameByGame(steps=own.steps.tolist(), lengths=own.lengths.tolist(), end_reasons=reasons)
