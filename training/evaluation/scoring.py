"""Scoring a policy by playing whole games, and the seeds of those games."""

from collections.abc import Sequence, Set
from dataclasses import replace
from statistics import fmean

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Outcomes, RolloutBatch
from rollouts.game.seeds import Purpose, fixed_seeds
from rollouts.game.terms import END_REASONS, STEP_CAP, WIN, Rules, check_size
from rollouts.starts import Starts
from stages.errors import BadParameter
from stages.storage.records import JsonObject
from stages.terms import check_seed
from training.evaluation.intervals import mean_interval, rate_interval
from training.monitoring import Monitor, Unwatched, check_not_cancelled
from training.policies.policy import Policy
from training.scores import EVAL_ROLLOUTS, EvalSummary, Score, possible_steps
from training.settings.schema import MAX_GAMES

_PHASE_NUMBERS = {"bc": 0, "ppo": 1}
UNWATCHED = Unwatched()
STEPS_BETWEEN_REPORTS = 16
OPENING_LENGTH = 8


def _seeds_without(learned: Set[int], purpose: Purpose, count: int, *key: int) -> list[int]:
    """A recorded game can become a demonstration. The next seeds then take the place of those `learned`."""
    return [seed for seed in fixed_seeds(purpose, count + len(learned), *key) if seed not in learned][:count]


def eval_seeds(size: int, phase: str, episode: int, learned: Set[int] = frozenset()) -> list[int]:
    """The recorded games of an eval: new ones for each episode."""
    return _seeds_without(learned, Purpose.RECORDED_EVAL, EVAL_ROLLOUTS, size, _PHASE_NUMBERS[phase], episode)


def ranking_seeds(size: int, count: int) -> list[int]:
    """The same for every checkpoint of a stage, so that their ranking is a paired one."""
    return fixed_seeds(Purpose.RANKING, count, size)


def opening_seeds(size: int, count: int) -> list[int]:
    """Likewise, and not those of the whole games."""
    return fixed_seeds(Purpose.RANKING, count, size, OPENING_LENGTH)


def manual_seeds(
    size: int, phase: str, episode: int, count: int, generation: int, learned: Set[int] = frozenset()
) -> list[int]:
    return _seeds_without(learned, Purpose.MANUAL, count, size, _PHASE_NUMBERS[phase], episode, generation)


def reporting_seeds(seed: int, count: int, learned: Set[int] = frozenset()) -> list[int]:
    """Games that no run has trained on or been ranked by."""
    return _seeds_without(learned, Purpose.REPORTING, count, seed)


def play_games(
    policy: Policy,
    rules: Rules,
    seeds: Sequence[int],
    *,
    record: int = 0,
    monitor: Monitor = UNWATCHED,
    start: Boards | None = None,
) -> Outcomes:
    """Play a game from each seed to its end, and record the first `record` of them."""
    batch, player, next_report = RolloutBatch(rules, seeds, record, start), policy.player(), 0
    while not batch.over:
        check_not_cancelled()
        if batch.steps >= next_report:
            monitor.report("evaluating", *batch.progress())
            next_report = batch.steps + STEPS_BETWEEN_REPORTS
        batch.play_on(player)
    monitor.report("evaluating", *batch.progress())
    return replace(batch.outcomes(), assisted=policy.assisted, faults=dict(policy.faults))


def failed_openings(policy: Policy, size: int, seeds: Sequence[int], monitor: Monitor = UNWATCHED) -> int:
    """How many games end before OPENING_LENGTH. A short snake may circle in one game of a hundred."""
    boards, player, failed = Boards.new(policy.whole_game_rules(size), seeds), policy.player(), 0
    while len(boards):
        monitor.report("evaluating", len(seeds) - len(boards), len(seeds))
        player(boards)
        short = boards.games["length"] < OPENING_LENGTH
        failed += int((short & boards.finished).sum())
        boards = boards.take(np.flatnonzero(short & ~boards.finished))
    return failed


def summarize(outcomes: Outcomes) -> EvalSummary:
    lengths, won = outcomes.lengths, outcomes.endings == WIN
    return EvalSummary(
        coverage=float(lengths.mean()) / outcomes.size**2,
        steps=round(float(outcomes.steps.mean())),
        length_max=int(lengths.max()),
        reward_total=float(outcomes.rewards.mean()),
        games=len(lengths),
        wins=int(won.sum()),
        steps_to_win=round(float(outcomes.steps[won].mean())) if won.any() else None,
        games_cut=int((outcomes.endings == STEP_CAP).sum()) or None,
    )


def pooled(summaries: Sequence[EvalSummary]) -> EvalSummary:
    """Of several boards, which count alike in the means."""
    steps_to_win = [one.steps_to_win for one in summaries if one.steps_to_win]
    openings = sum(one.openings or 0 for one in summaries)
    return EvalSummary(
        coverage=fmean(one.coverage for one in summaries),
        steps=round(fmean(one.steps for one in summaries)),
        length_max=max(one.length_max for one in summaries),
        reward_total=fmean(one.reward_total for one in summaries),
        games=sum(one.games for one in summaries),
        wins=sum(one.wins for one in summaries),
        steps_to_win=round(fmean(steps_to_win)) if len(steps_to_win) == len(summaries) else None,
        games_cut=sum(summary.games_cut or 0 for summary in summaries) or None,
        openings=openings or None,
        openings_failed=sum(one.openings_failed or 0 for one in summaries) if openings else None,
    )


def unseen_seeds(seed: int, games: int, learned: Set[int] = frozenset()) -> list[int]:
    if not (isinstance(games, int | np.integer) and 1 <= games <= MAX_GAMES):
        raise BadParameter("bad_games", f"The number of games must be from 1 to {MAX_GAMES}, not {games!r}.")
    return reporting_seeds(check_seed(seed), games, learned)


def play_unseen_games(
    policy: Policy, size: int, games: int, seed: int, monitor: Monitor = UNWATCHED
) -> Outcomes:
    rules = policy.whole_game_rules(check_size(size))
    return play_games(policy, rules, unseen_seeds(seed, games, policy.learned_seeds), monitor=monitor)


def report(outcomes: Outcomes, starts: Starts | None = None) -> Score:
    summary, winning_steps = summarize(outcomes), outcomes.steps[outcomes.endings == WIN]
    endings = zip(*np.unique(outcomes.endings, return_counts=True), strict=True)
    end_reasons: dict[str, int] = {END_REASONS[ending]: int(count) for ending, count in endings}
    return Score(
        size=outcomes.size,
        games=summary.games,
        wins=summary.wins,
        win_rate=summary.wins / summary.games,
        win_rate_interval=rate_interval(summary.wins, summary.games),
        mean_steps_to_win=float(winning_steps.mean()) if summary.wins else None,
        steps_to_win_interval=mean_interval(winning_steps, within=possible_steps(outcomes.size, starts)),
        mean_coverage=summary.coverage,
        end_reasons=end_reasons,
        assisted=outcomes.assisted or None,
        faults={cause: text for cause, text in outcomes.faults.items() if cause in end_reasons} or None,
        starts=starts.label if starts else None,
    )


def evaluate_policy(policy: Policy, size: int, games: int, seed: int) -> JsonObject:
    return report(play_unseen_games(policy, size, games, seed)).model_dump()
