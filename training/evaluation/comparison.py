"""How policies that played the same games differ, and what that shows."""

from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rollouts.game.playing import Outcomes
from rollouts.game.terms import END_REASONS, WIN
from stages.storage.files import Document
from training.evaluation.intervals import CONFIDENCE, Interval, paired_mean_interval, paired_rate_interval
from training.evaluation.records import VerdictKey
from training.evaluation.scoring import report

NOTABLE_GAMES = 12
FEWEST_FOR_A_MEAN = 10  # with fewer, a few like differences would give a t interval far too narrow


@dataclass(frozen=True)
class Difference:
    mean: float  # the first policy's figure less the second's
    interval: Interval | None

    @property
    def clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    games: int
    alike: int  # games with the same ending, length and steps
    both_won: int
    only_first_won: int
    only_second_won: int
    win_rate: Difference
    steps_to_win: Difference | None  # over the games that both won
    coverage: Difference
    notable_games: list[int]


def pair_up(outcomes: list[Outcomes], first: int, second: int, confidence: float) -> Pair:
    one, other = outcomes[first], outcomes[second]
    won, other_won, games = one.endings == WIN, other.endings == WIN, len(one.steps)
    gains, losses, both = int((won & ~other_won).sum()), int((other_won & ~won).sum()), won & other_won
    steps, lengths = one.steps - other.steps, one.lengths - other.lengths
    return Pair(
        first,
        second,
        games,
        alike=int(((steps == 0) & (lengths == 0) & (one.endings == other.endings)).sum()),
        both_won=int(both.sum()),
        only_first_won=gains,
        only_second_won=losses,
        win_rate=Difference((gains - losses) / games, paired_rate_interval(gains, losses, games, confidence)),
        steps_to_win=_mean_of(steps[both], confidence) if both.any() else None,
        coverage=_mean_of(lengths / one.size**2, confidence),
        notable_games=np.lexsort((-abs(steps), -abs(lengths), won == other_won))[:NOTABLE_GAMES].tolist(),
    )


def _mean_of(differences: NDArray[np.number], confidence: float) -> Difference:
    return Difference(float(differences.mean()), paired_mean_interval(differences, confidence))


@dataclass(frozen=True)
class Verdict:
    key: VerdictKey
    text: str
    better: int | None = None


def judge_pair(pair: Pair, names: list[str]) -> Verdict:
    """Wins decide. Failing that, one other measure is tried, so that chance gets no third try."""
    first, second = names[pair.first], names[pair.second]
    if pair.alike == pair.games:
        return _no_difference(f"{first} and {second}")
    if pair.win_rate.clear:
        better, worse = _ranked(pair, pair.win_rate.mean)
        gap = f"{abs(pair.win_rate.mean) * 100:.1f} points"
        return Verdict("more_wins", f"{names[better]} wins more often than {names[worse]}, by {gap}.", better)
    mostly_won = 2 * pair.both_won >= pair.games
    found = _by_steps(pair, names) if mostly_won else _by_coverage(pair, names)
    return found or Verdict("too_few_games", f"Too few games to tell {first} from {second}.")


def _no_difference(whom: str) -> Verdict:
    return Verdict("no_difference", f"No difference between {whom}: each game ended alike, in as many steps.")


def _by_steps(pair: Pair, names: list[str]) -> Verdict | None:
    steps = pair.steps_to_win
    if steps is None or pair.both_won < FEWEST_FOR_A_MEAN or not steps.clear:
        return None
    better, worse = _ranked(pair, -steps.mean)
    text = f"{names[better]} wins in {abs(steps.mean):,.1f} fewer steps than {names[worse]}."
    return Verdict("fewer_steps", f"{text} Their win rates cannot be told apart.", better)


def _by_coverage(pair: Pair, names: list[str]) -> Verdict | None:
    if pair.games < FEWEST_FOR_A_MEAN or not pair.coverage.clear:
        return None
    better, worse = _ranked(pair, pair.coverage.mean)
    gap = f"{abs(pair.coverage.mean) * 100:.1f} points"
    text = f"{names[better]} fills more of the board than {names[worse]}, by {gap}."
    return Verdict("more_coverage", f"{text} Their win rates cannot be told apart.", better)


def _ranked(pair: Pair, lead_of_first: float) -> tuple[int, int]:
    return (pair.first, pair.second) if lead_of_first > 0 else (pair.second, pair.first)


def judge_all(verdicts: list[Verdict], names: list[str]) -> Verdict:
    """From every pair's verdict. The best is one that beats each of the others."""
    if len(verdicts) == 1:
        return verdicts[0]
    if all(one.key == "no_difference" for one in verdicts):
        return _no_difference("any of them")
    winners = [one.better for one in verdicts if one.better is not None]
    if not winners:
        return Verdict("too_few_games", "Too few games to tell any of them apart.")
    for index, name in enumerate(names):
        if winners.count(index) == len(names) - 1:
            return Verdict("best_of_all", f"{name} is better than each of the others.", index)
    return Verdict("no_single_best", "Some pairs differ, but no policy is clearly better than all the rest.")


def compare_outcomes(names: list[str], outcomes: list[Outcomes]) -> Document:
    """The pairs share the chance of an error between them (Bonferroni), so more policies find no more."""
    couples = list(combinations(range(len(names)), 2))
    confidence = 1 - (1 - CONFIDENCE) / len(couples)
    pairs = [pair_up(outcomes, first, second, confidence) for first, second in couples]
    verdicts = [judge_pair(pair, names) for pair in pairs]
    return {
        "confidence": confidence,
        "verdict": asdict(judge_all(verdicts, names)),
        "scores": [{"policy": name, **report(own)} for name, own in zip(names, outcomes, strict=True)],
        "pairs": [asdict(pair) | {"verdict": asdict(it)} for pair, it in zip(pairs, verdicts, strict=True)],
    }


def game_by_game(outcomes: Outcomes) -> Document:
    return {
        "steps": outcomes.steps.tolist(),
        "lengths": outcomes.lengths.tolist(),
        "end_reasons": [END_REASONS[ending] for ending in outcomes.endings.tolist()],
    }
