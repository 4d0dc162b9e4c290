"""What a comparison shows, in a word for programs and a sentence for people."""

from dataclasses import dataclass

from training.comparing.pairs import Pair
from training.comparing.terms import VerdictKey

FEWEST_FOR_A_MEAN = 10  # with fewer, a few like differences would give a t interval far too narrow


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
