"""The games that score a checkpoint on one board, and those that are recorded to be watched."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rollouts.game.playing import Outcomes
from rollouts.game.terms import MAX_STEPS, STEP_CAP, Rules
from stages.terms import PhaseName
from training.algorithms.timing import SpeedTrial
from training.evaluation.scoring import (
    eval_seeds,
    failed_openings,
    opening_seeds,
    play_games,
    ranking_seeds,
    summarize,
)
from training.monitoring import Monitor
from training.policies.network_policy import NetworkPolicy
from training.scores import EVAL_ROLLOUTS, EvalSummary


@dataclass(frozen=True)
class Evaluator:
    policy: NetworkPolicy
    phase: PhaseName
    rules: Rules  # of the recorded games
    ranking_games: int
    openings: int
    usual_steps: int  # of a win, for estimates of time

    @property
    def records_whole_games(self) -> bool:
        return self.rules == self.policy.whole_game_rules(self.rules.size)

    def record(self, episode: int, monitor: Monitor, also: Sequence[int] = ()) -> Outcomes:
        """The games that are kept, and beside them one for each seed of `also`."""
        seeds = [*eval_seeds(self.rules.size, self.phase, episode, self.policy.learned_seeds), *also]
        return play_games(self.policy, self.rules, seeds, record=EVAL_ROLLOUTS, monitor=monitor)

    def play(
        self, episode: int, monitor: Monitor, recorded: Outcomes | None = None
    ) -> tuple[Outcomes, EvalSummary]:
        """The recorded games, unless they are given, and a score from games that no step cap cut."""
        seeds, ranked = ranking_seeds(self.rules.size, self.ranking_games), None
        if recorded is None and self.records_whole_games:  # one batch is quicker than two
            both = self.record(episode, monitor, also=seeds)
            recorded, ranked = both.part(slice(EVAL_ROLLOUTS)), both.part(slice(EVAL_ROLLOUTS, None))
        recorded = recorded or self.record(episode, monitor)
        if not seeds:
            ranked = recorded
        elif ranked is None or STEP_CAP in ranked.endings:
            rules = self.policy.whole_game_rules(self.rules.size)._replace(capped=False)
            ranked = play_games(self.policy, rules, seeds, monitor=monitor)
        return recorded, self._with_openings(summarize(ranked), monitor)

    def _with_openings(self, summary: EvalSummary, monitor: Monitor) -> EvalSummary:
        if summary.wins < summary.games or not self.openings:  # they only decide between checkpoints that tie
            return summary
        size = self.rules.size
        failed = failed_openings(self.policy, size, opening_seeds(size, self.openings), monitor)
        return replace(summary, openings=self.openings, openings_failed=failed)

    def seconds_for(self, games: int, trial: SpeedTrial, max_steps: int = MAX_STEPS) -> float:
        """At their longest: every game lasts as long as the teacher's."""
        at_once = min(games, max(EVAL_ROLLOUTS, self.policy.games_at_once(self.rules.size)))
        return games * min(self.usual_steps, max_steps) * trial.playing(self.rules, at_once) if games else 0.0
