"""Behaviour cloning from a set of demonstrations, in place of the teacher's games."""

import logging
from dataclasses import replace

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import one_hot
from rollouts.game.terms import PlayedGame
from stages.errors import TrainingFailed
from training.algorithms.bc import BcLearner, Dataset
from training.algorithms.contracts import EpisodeMetrics, Pace, RunSpec, TeacherBatch
from training.algorithms.learner import SpeedTrial
from training.monitoring import Monitor
from training.policies.networks.base import Network
from training.settings.phase import BcSettings

log = logging.getLogger(__name__)

SAMPLES_A_PASS = 16384  # at least: one pass over a few games would be a few optimizer steps
MOST_SAMPLES, MOST_CELLS, MOST_HELD_OUT = 2**17, 2**25, 2**12  # what a round holds in memory
FEWEST_TO_HOLD_OUT = 3


class CloneLearner(BcLearner):
    def __init__(self, spec: RunSpec, network: Network, random: np.random.Generator) -> None:
        super().__init__(spec, network, random)
        # The network sees each position under the rules that it will play by, but for their ends.
        rules = self._eval_rules._replace(starving=False)
        games = [
            replace(it, rules=rules._replace(max_steps=max(rules.max_steps, it.steps + 1)))
            for it in spec.demos
        ]
        self._games, held_out = split(games, self.settings)
        self._held_out = held_out and self._sampled(held_out, MOST_HELD_OUT, np.random.default_rng(0))
        log.info("It learns from %d games, and %d are held out.", len(self._games), len(held_out))

    def _collect(self, monitor: Monitor) -> tuple[Dataset, TeacherBatch | None]:
        self._start_dagger_games(self._games)
        dataset = self._sampled(self._games, min(MOST_SAMPLES, MOST_CELLS // self.spec.size**2), self.random)
        self.counters.env_steps += len(dataset)
        return dataset, None

    def _sampled(self, games: list[PlayedGame], at_most: int, random: np.random.Generator) -> Dataset:
        share, parts = min(at_most / sum(map(sound_moves, games)), 1.0), []
        for game in games:
            steps = np.sort(random.permutation(sound_moves(game))[: max(round(share * sound_moves(game)), 1)])
            boards = Boards.during(game, steps)
            parts.append(Dataset(boards, one_hot(game.actions[steps]), boards.action_masks()))
        joined = Dataset.joined(parts)
        return replace(joined, boards=replace(joined.boards, rules=self._eval_rules))

    def _samples_of_a_pass(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        drawn = np.resize(self.random.permutation(len(dataset)), max(len(dataset), SAMPLES_A_PASS))
        boards = dataset.boards.take(drawn)
        if self.settings.rotations:
            boards = boards.rotated(self.random.integers(4, size=len(boards)))
        safe = self.teacher.safe_moves(boards) if self.settings.safety_weight else dataset.safe[drawn]
        return super()._samples_of_a_pass(Dataset(boards, dataset.labels[drawn], safe), monitor)

    def _training_pace(self, trial: SpeedTrial) -> Pace:
        own = min(max(sum(map(sound_moves, self._games)), SAMPLES_A_PASS), MOST_SAMPLES)
        seconds = trial.training(min(self.settings.batch_size, self.micro_batch))
        return Pace(self.budget.passes_per_round * (own + self.settings.student_samples) * seconds)

    def _end_episode(self, cut_short: bool, ends_round: bool) -> EpisodeMetrics:
        metrics = super()._end_episode(cut_short, ends_round)
        if ends_round and not cut_short and (held_out := self._held_out):
            metrics.values["held_out_agreement"] = np.mean(
                self.policy.decide(held_out.boards)[0] == held_out.best
            )
        return metrics


def sound_moves(game: PlayedGame) -> int:
    """All but the fatal move of a lost game."""
    return game.steps - (game.end_reason in ("wall", "body"))


def split(games: list[PlayedGame], settings: BcSettings) -> tuple[list[PlayedGame], list[PlayedGame]]:
    """The held-out games are spread through the set, and the same for every seed."""
    usable = [it for it in games if sound_moves(it) and it.coverage >= settings.train_min_rollout_coverage]
    if not usable:
        gate = f"reaches coverage {settings.train_min_rollout_coverage:g} and has a move that is not fatal"
        raise TrainingFailed("no_teacher_game", f"None of the {len(games)} demonstrations {gate}.")
    wanted = len(usable) >= FEWEST_TO_HOLD_OUT and settings.held_out_share > 0
    count = min(max(round(settings.held_out_share * len(usable)), 1), len(usable) - 1) if wanted else 0
    held = {len(usable) - 1 - number * len(usable) // count for number in range(count)}
    learned = [game for at, game in enumerate(usable) if at not in held]
    return learned[: settings.demo_games or None], [usable[at] for at in sorted(held)]
