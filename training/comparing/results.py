"""A comparison's figures, from the games that each policy played."""

from dataclasses import asdict
from itertools import combinations

from rollouts.game.playing import Outcomes
from rollouts.game.terms import END_REASONS
from stages.storage.files import Document
from training.comparing.intervals import CONFIDENCE
from training.comparing.pairs import pair_up
from training.comparing.verdicts import judge_all, judge_pair
from training.learners.evaluation import report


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
