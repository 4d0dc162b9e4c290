"""The teacher's games for a round, each admitted by its own coverage."""

import numpy as np

from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import PlayedGame
from stages.errors import TrainingFailed
from training.learners.contracts import Monitor, RunSpec, TeacherBatch
from training.learners.teacher_games import play_teacher_games

ATTEMPTS_PER_GAME = 5


def collect_teacher_batch(
    spec: RunSpec, teacher: Teacher, episode_start: int, random: np.random.Generator, monitor: Monitor
) -> TeacherBatch:
    bc = spec.settings.bc
    rules = spec.settings.snake.rules(spec.size, bc.train_rollout_max_steps)
    wanted, gate = bc.train_rollout_count, bc.train_min_rollout_coverage
    max_attempts = ATTEMPTS_PER_GAME * wanted
    played: list[PlayedGame] = []
    admitted: list[PlayedGame] = []
    while missing := min(wanted - len(admitted), max_attempts - len(played)):
        played += play_teacher_games(teacher, rules, missing, random, monitor)
        admitted = [game for game in played if game.coverage >= gate]
    if not admitted:
        raise TrainingFailed(
            "no_teacher_game",
            f"None of {len(played)} teacher games reached coverage {gate:g} in {rules.max_steps} steps "
            f"(the best reached {max(game.coverage for game in played):.2f}). "
            "Raise BC_TRAIN_ROLLOUT_MAX_STEPS or lower BC_TRAIN_MIN_ROLLOUT_COVERAGE.",
        )
    rejected = len(played) - len(admitted)
    return TeacherBatch(episode_start, admitted, rejected, wanted, gate, rules.max_steps, max_attempts)
