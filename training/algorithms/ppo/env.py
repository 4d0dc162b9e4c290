"""PPO's training games."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import ACTIONS, STEP_CAP
from rollouts.game.views.base import Observations, View
from training.algorithms.games import restart
from training.algorithms.hard_positions import HardPositionLoss
from training.sb3 import BatchVecEnv


class TrainingGames(BatchVecEnv):
    """Restarts each game as it ends, and keeps the teacher's safe moves for every step."""

    hard_position_loss: HardPositionLoss | None = None
    keeps_labels = False

    def __init__(self, boards: Boards, view: View, teacher: Teacher, random: np.random.Generator) -> None:
        self.boards = boards
        self._view, self._teacher, self._random = view, teacher, random
        self.safe_moves: list[NDArray[np.bool_]] = []  # one (games, 3) a step of this collection
        self.labels: list[NDArray[np.float32]] = []  # likewise, if it keeps them
        self.steps_played, self.reward_sum = 0, 0.0  # since `take_totals`
        super().__init__(len(boards), self._observation_space(), Discrete(len(ACTIONS)))

    def add_to_totals(self, steps: int, reward: float) -> None:
        self.steps_played += steps
        self.reward_sum += reward

    def take_totals(self) -> tuple[int, float]:
        totals, self.steps_played, self.reward_sum = (self.steps_played, self.reward_sum), 0, 0.0
        return totals

    def reset(self) -> Observations:
        """Begin a collection with the games as they stand: whoever set `boards` chose where they start."""
        self.safe_moves, self.labels = [], []
        if self.hard_position_loss:
            self.hard_position_loss.begin_collection()
        return self._observe()

    def step_wait(self) -> VecEnvStepReturn:
        rewards = self._play(self._actions)
        finished, infos = self._restart_finished()
        return self._observe(), rewards.astype(np.float32), finished, infos

    def _observation_space(self) -> Space[Any]:
        return self._view.space(self.boards.size)

    def _observe(self) -> Observations:
        return self._observation_of(self.boards)

    def _observation_of(self, boards: Boards) -> Observations:
        return self._view.observe(boards)

    def _step(self, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        return self.boards.step(actions)

    def _play(self, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        self.safe_moves.append(self._teacher.safe_moves(self.boards))
        if self.keeps_labels:
            self.labels.append(self._teacher.labels(self.boards))
        if self.hard_position_loss:
            self.hard_position_loss.collect(self.boards)
        steps_before = int(self.boards.games["steps"].sum())
        rewards = self._step(actions)
        self.add_to_totals(int(self.boards.games["steps"].sum()) - steps_before, float(rewards.sum()))
        return rewards

    def _restart_finished(self) -> tuple[NDArray[np.bool_], list[dict[str, Any]]]:
        """A game at its step cap asks to be bootstrapped, unless it was paid a terminal reward instead."""
        finished = self.boards.finished
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        if not self.boards.rules.rewards.terminal_incomplete_beta:
            for index in np.flatnonzero(self.boards.games["ending"] == STEP_CAP):
                last = self._observation_of(self.boards.take(np.array([index])))[0]
                infos[index] = {"terminal_observation": last, "TimeLimit.truncated": True}
        restart(self.boards, np.flatnonzero(finished), self._random)
        return finished, infos
