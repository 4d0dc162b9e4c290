"""What the figures of a comparison show. The web process uses this, so nothing here is heavy."""

from collections import Counter
from collections.abc import Sequence

from training.scores import Pair, PairFigures, Place, PolicyScore, Standings, Verdict, VerdictKey

FEWEST_FOR_A_MEAN = 10  # with fewer, a few like differences would give a t interval far too narrow
IN_DOUBT = "Too few games to tell whether it wins as often, so neither is called better."


def _verdict(key: VerdictKey, text: str, better: int | None = None) -> Verdict:
    return Verdict(key=key, text=text, better=better)


def judge_pair(pair: PairFigures, names: Sequence[str]) -> Verdict:
    """Wins decide. Failing that, one other measure is tried, so that chance gets no third try."""
    first, second = names[pair.first], names[pair.second]
    if pair.alike == pair.games:
        return _no_difference(f"{first} and {second}")
    if pair.win_rate.clear:
        better, worse = _ordered(pair, pair.win_rate.mean)
        text = f"{names[better]} wins more often than {names[worse]}, by {_points(pair.win_rate.mean)}."
        return _verdict("more_wins", text, better)
    steps, coverage = pair.steps_to_win, pair.coverage
    if 2 * pair.both_won < pair.games:
        if pair.games >= FEWEST_FOR_A_MEAN and coverage.clear:
            better, worse = _ordered(pair, coverage.mean)
            claim = (
                f"{names[better]} fills more of the board than {names[worse]}, by {_points(coverage.mean)}"
            )
            return _if_wins_allow(pair, better, claim, "more_coverage", "only_more_coverage")
    elif pair.both_won >= FEWEST_FOR_A_MEAN and steps and steps.clear:
        better, worse = _ordered(pair, -steps.mean)
        claim = f"{names[better]} wins in {abs(steps.mean):,.1f} fewer steps than {names[worse]}"
        return _if_wins_allow(pair, better, claim, "fewer_steps", "only_fewer_steps")
    return _verdict("too_few_games", f"Too few games to tell {first} from {second}.")


def _if_wins_allow(pair: PairFigures, leader: int, claim: str, key: VerdictKey, doubt: VerdictKey) -> Verdict:
    """That a gap in wins is not significant does not show that it is small."""
    is_first = leader == pair.first
    gained, lost = pair.only_first_won, pair.only_second_won
    if not is_first:
        gained, lost = lost, gained
    if lost == 0 or pair.win_rate.is_close_for(is_first):
        return _verdict(key, f"{claim}. Their win rates cannot be told apart.", leader)
    wins = f"It won {pair.both_won + gained:,} of {pair.games:,} games, against {pair.both_won + lost:,}."
    return _verdict(doubt, f"{claim}. {wins} {IN_DOUBT}")


def _no_difference(whom: str) -> Verdict:
    return _verdict(
        "no_difference", f"No difference between {whom}: each game ended alike, in as many steps."
    )


def _points(share: float) -> str:
    return f"{abs(share) * 100:.1f} points"


def _ordered(pair: PairFigures, lead_of_first: float) -> tuple[int, int]:
    return (pair.first, pair.second) if lead_of_first > 0 else (pair.second, pair.first)


def judge_all(verdicts: Sequence[Verdict], names: Sequence[str]) -> Verdict:
    """From every pair's verdict. The best is one that beats each of the others."""
    if len(verdicts) == 1:
        return verdicts[0]
    keys = {verdict.key for verdict in verdicts}
    if keys == {"no_difference"}:
        return _no_difference("any of them")
    if keys <= {"no_difference", "too_few_games"}:
        return _verdict("too_few_games", "Too few games to tell any of them apart.")
    beaten = Counter(verdict.better for verdict in verdicts)
    for index, name in enumerate(names):
        if beaten[index] == len(names) - 1:
            return _verdict("best_of_all", f"{name} is better than each of the others.", index)
    return _verdict("no_single_best", "Some pairs differ, but no policy is clearly better than all the rest.")


def leaderboard(scores: Sequence[PolicyScore], pairs: Sequence[Pair]) -> list[Place]:
    """In order of wins, except that a policy comes after those that are clearly better."""

    def standing(policy: int) -> tuple[float, ...]:
        score = scores[policy]
        return -score.win_rate, -score.mean_coverage, score.mean_steps_to_win or 0

    better: dict[tuple[int, int], int | None] = {}
    for pair in pairs:
        better[pair.first, pair.second] = better[pair.second, pair.first] = pair.verdict.better
    by_wins, seen, places = sorted(range(len(scores)), key=standing), set[int](), dict[int, Place]()

    def place(policy: int) -> None:
        if policy in seen:
            return
        seen.add(policy)
        rivals = [other for other in by_wins if other != policy]
        above = [other for other in rivals if better[policy, other] == other]
        for other in above:
            place(other)
        # One that nobody has been shown to beat still ranks no higher than those that won more.
        rank = max([1 + len(above), *(earlier.rank + (at in above) for at, earlier in places.items())])
        tied_with = sorted(other for other in rivals if better[policy, other] is None)
        places[policy] = Place(policy=policy, rank=rank, tied_with=tied_with)

    for policy in by_wins:
        place(policy)
    return list(places.values())


def judged(scores: list[PolicyScore], figures: Sequence[PairFigures], confidence: float) -> Standings:
    names = [score.policy for score in scores]
    pairs = [Pair.combining(pair, verdict=judge_pair(pair, names)) for pair in figures]
    return Standings(
        confidence=confidence,
        verdict=judge_all([pair.verdict for pair in pairs], names),
        scores=scores,
        pairs=pairs,
        leaderboard=leaderboard(scores, pairs),
    )
