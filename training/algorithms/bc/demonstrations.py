"""A set of demonstrations as BC's source, in place of the teacher's games."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import one_hot
from rollouts.game.terms import PlayedGame, Rules
from stages.errors import TrainingFailed
from training.algorithms.bc.sources import Dataset, Source
from training.algorithms.round_log import RoundLog
from training.policies.policy import Policy
from training.settings.phase import BcSettings

logger = logging.getLogger(__name__)

SAMPLES_A_PASS = 16384  # at least: one pass over a few games would be a few optimizer steps
MOST_SAMPLES, MOST_CELLS, MOST_HELD_OUT = 2**17, 2**25, 2**12  # what a round holds in memory
FEWEST_TO_HOLD_OUT = 3


class Demonstrations(Source):
    """The network sees each position under the `rules` that it will play by, but for their ends."""

    def __init__(
        self, games: Sequence[PlayedGame], rules: Rules, settings: BcSettings, random: np.random.Generator
    ) -> None:
        self._rules, self._rotations, self._random = rules, settings.rotations, random
        unending = [
            replace(
                game, rules=rules._replace(starving=False, max_steps=max(rules.max_steps, game.steps + 1))
            )
            for game in games
        ]
        self._games, held_out = split(unending, settings)
        self._held_out = (
            self._sampled(held_out, MOST_HELD_OUT, np.random.default_rng(0)) if held_out else None
        )
        logger.info("It learns from %d games, and %d are held out.", len(self._games), len(held_out))

    def games(self, log: RoundLog) -> list[PlayedGame]:
        return self._games

    def sampled(self, games: list[PlayedGame], log: RoundLog) -> Dataset:
        dataset = self._sampled(games, min(MOST_SAMPLES, MOST_CELLS // self._rules.size**2), self._random)
        log.count_steps(len(dataset))
        return dataset

    def _sampled(self, games: list[PlayedGame], at_most: int, random: np.random.Generator) -> Dataset:
        share, parts = min(at_most / sum(map(sound_moves, games)), 1.0), []
        for game in games:
            steps = np.sort(random.permutation(sound_moves(game))[: max(round(share * sound_moves(game)), 1)])
            boards = replace(Boards.during(game, steps), rules=self._rules)
            parts.append(Dataset(boards, one_hot(game.actions[steps])))
        return Dataset.joined(parts)

    def for_a_pass(self, dataset: Dataset) -> Dataset:
        drawn = np.resize(self._random.permutation(len(dataset)), max(len(dataset), SAMPLES_A_PASS))
        boards = dataset.boards.take(drawn)
        if self._rotations:
            boards = boards.rotated(self._random.integers(4, size=len(boards)))
        return Dataset(boards, dataset.labels[drawn])

    def end_round(self, student: Policy, log: RoundLog) -> None:
        if self._held_out:
            agrees = student.decide(self._held_out.boards)[0] == self._held_out.best
            log.record("held_out_agreement", float(agrees.mean()))

    def usual_samples(self) -> int:
        return min(max(sum(map(sound_moves, self._games)), SAMPLES_A_PASS), MOST_SAMPLES)


def sound_moves(game: PlayedGame) -> int:
    """All but the fatal move of a lost game."""
    return game.steps - (game.end_reason in ("wall", "body"))


def split(games: list[PlayedGame], settings: BcSettings) -> tuple[list[PlayedGame], list[PlayedGame]]:
    """The held-out games are spread through the set, and the same for every seed."""
    usable = [
        game for game in games if sound_moves(game) and game.coverage >= settings.train_min_rollout_coverage
    ]
    if not usable:
        gate = f"reaches coverage {settings.train_min_rollout_coverage:g} and has a move that is not fatal"
        raise TrainingFailed("no_teacher_game", f"None of the {len(games)} demonstrations {gate}.")
    wanted = len(usable) >= FEWEST_TO_HOLD_OUT and settings.held_out_share > 0
    count = min(max(round(settings.held_out_share * len(usable)), 1), len(usable) - 1) if wanted else 0
    held = {len(usable) - 1 - number * len(usable) // count for number in range(count)}
    learned = [game for at, game in enumerate(usable) if at not in held]
    return learned[: settings.demo_games or None], [usable[at] for at in sorted(held)]
