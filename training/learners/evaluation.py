"""Scoring a policy by playing whole games."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rollouts.game.playing import Match, Outcomes
from rollouts.game.terms import END_REASONS, WIN, Rules, check_size
from stages.errors import BadParameter
from training.learners.contracts import EvalSummary, Monitor, Unwatched
from training.learners.seeds import reporting_seeds
from training.learners.statistics import mean_interval, rate_interval
from training.policies.policy import Policy
from training.settings import MAX_GAMES

UNWATCHED = Unwatched()
STEPS_BETWEEN_REPORTS = 16


def play_games(
    policy: Policy, rules: Rules, seeds: Sequence[int], *, record: int = 0, monitor: Monitor = UNWATCHED
) -> Outcomes:
    """Play a game from each seed to its end, and record the first `record` of them."""
    match, player, next_report = Match(rules, seeds, record), policy.player(), 0
    while not match.over:
        if match.steps >= next_report:
            monitor.report("evaluating", *match.progress())
            next_report = match.steps + STEPS_BETWEEN_REPORTS
        match.play_on(player)
    monitor.report("evaluating", *match.progress())
    return match.outcomes()


def summarize(outcomes: Outcomes, first: int = 0) -> EvalSummary:
    """The summary of the games from number `first` on."""
    lengths = outcomes.lengths[first:]
    return EvalSummary(
        coverage=float(lengths.mean()) / outcomes.size**2,
        steps=round(float(outcomes.steps[first:].mean())),
        length_max=int(lengths.max()),
        reward_total=float(outcomes.rewards[first:].mean()),
        games=len(lengths),
        wins=int((outcomes.endings[first:] == WIN).sum()),
    )


def play_unseen_games(
    policy: Policy, size: int, games: int, seed: int, monitor: Monitor = UNWATCHED
) -> Outcomes:
    if not 1 <= games <= MAX_GAMES:
        raise BadParameter("bad_games", f"The number of games must be from 1 to {MAX_GAMES}, not {games}.")
    if seed < 0:
        raise BadParameter("bad_seed", f"The seed must be 0 or more, not {seed}.")
    rules = policy.whole_game_rules(check_size(size))
    return play_games(policy, rules, reporting_seeds(seed, games), monitor=monitor)


def report(outcomes: Outcomes) -> dict[str, Any]:
    """What `evaluate` prints. With no win, there are no steps to win."""
    summary = summarize(outcomes)
    winning_steps = outcomes.steps[outcomes.endings == WIN]
    endings, counts = np.unique(outcomes.endings, return_counts=True)
    steps_interval = mean_interval(winning_steps)
    return {
        "size": outcomes.size,
        "games": summary.games,
        "wins": summary.wins,
        "win_rate": summary.wins / summary.games,
        "win_rate_interval": list(rate_interval(summary.wins, summary.games)),
        "mean_steps_to_win": float(winning_steps.mean()) if summary.wins else None,
        "steps_to_win_interval": list(steps_interval) if steps_interval else None,
        "mean_coverage": summary.coverage,
        "end_reasons": {
            END_REASONS[ending]: int(count) for ending, count in zip(endings, counts, strict=True)
        },
    }


def evaluate_policy(
    policy: Policy, size: int, games: int, seed: int, monitor: Monitor = UNWATCHED
) -> dict[str, Any]:
    return report(play_unseen_games(policy, size, games, seed, monitor))
