"""Policies on the reporting seeds, as the commands, the jobs and Python all play them."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from rollouts import recording
from rollouts.game.playing import Outcomes
from rollouts.game.terms import check_size
from rollouts.schema import Rollout
from stages.errors import BadParameter
from stages.formats.pins import PolicyFacts
from stages.terms import PhaseName, now_ms
from training.evaluation.scoring import UNWATCHED, play_games, unseen_seeds
from training.monitoring import Activity, Monitor, Unwatched
from training.policies.policy import Policy
from training.scores import MAX_MOVE_SECONDS, shared_size

RECORDED_STEPS = 2**24  # at 17 bytes each, what a batch may hold if all its games reach the step cap


@dataclass(frozen=True)
class Contest:
    size: int
    seeds: list[int]
    move_seconds: float

    @classmethod
    def of(
        cls, policies: Sequence[Policy], size: int | None, games: int, seed: int, move_seconds: float
    ) -> "Contest":
        """Refuses now, and not after half of them have played."""
        if not 0 < move_seconds <= MAX_MOVE_SECONDS:
            raise BadParameter(
                "bad_parameter", f"A move's time must be above 0, and at most {MAX_MOVE_SECONDS} s."
            )
        size = shared_size([policy.size for policy in policies]) if size is None else check_size(size)
        for policy in policies:
            policy.check_plays_on(size)
        return cls(size, unseen_seeds(seed, games), move_seconds)

    def play(self, policy: Policy, monitor: Monitor = UNWATCHED) -> Outcomes:
        return self._play(policy, self.seeds, 0, monitor)

    def record(
        self, policy: Policy, known: PolicyFacts, keep: Callable[[int, Rollout], None], monitor: Monitor
    ) -> Outcomes:
        """Each game goes to `keep`, with its index among the seeds."""
        # A rollout file must name a phase. What follows no BC of ours counts as BC, as a teacher's games do.
        phase: PhaseName = "ppo" if known.phase in ("ppo", "evolve") else "bc"
        metadata, batches = recording.Metadata(phase, "comparison", known.episode or 0, now_ms()), []
        at_once = RECORDED_STEPS // policy.whole_game_rules(self.size).max_steps
        for first in range(0, len(self.seeds), at_once):
            seeds = self.seeds[first : first + at_once]
            played = self._play(policy, seeds, len(seeds), Part(monitor, first, len(seeds), len(self.seeds)))
            for index, game in enumerate(played.recorded, first):
                rollout = recording.record(game, metadata, index + 1, with_steps=False)
                rollout["meta"]["policy"] = known.name
                keep(index, rollout)
            batches.append(replace(played, recorded=[]))
        return Outcomes.joined(batches)

    def _play(self, policy: Policy, seeds: list[int], record: int, monitor: Monitor) -> Outcomes:
        usual, policy.move_seconds = policy.move_seconds, self.move_seconds
        try:
            with closing(policy):
                return play_games(
                    policy, policy.whole_game_rules(self.size), seeds, record=record, monitor=monitor
                )
        finally:
            policy.move_seconds = usual


@dataclass(frozen=True)
class Part(Unwatched):
    """Reports the progress of `count` items as a part of the whole's."""

    whole: Monitor
    before: int
    count: int
    of: int

    def report(self, activity: Activity, done: int, total: int) -> None:
        self.whole.report(activity, self.before * total + self.count * done, self.of * total)
