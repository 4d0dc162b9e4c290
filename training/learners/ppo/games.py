"""The compiled batch of games as a Stable-Baselines3 vector environment."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from rollouts.game.boards import Boards
from rollouts.game.seeds import draw_seeds
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import ACTIONS, STEP_CAP
from rollouts.game.views.base import Observations, View


class TrainingGames(VecEnv):
    """Restarts each game as it ends. Given a teacher, it also keeps the safe moves of every step."""

    render_mode = None

    def __init__(
        self, boards: Boards, view: View, teacher: Teacher | None, random: np.random.Generator
    ) -> None:
        self.boards = boards
        self._view, self._teacher, self._random = view, teacher, random
        self._actions = np.zeros(len(boards), np.int64)
        self.safe_moves: list[NDArray[np.bool_]] = []  # one (games, 3) a step, since `forget_steps`
        self.reward_sum = 0.0
        super().__init__(len(boards), view.space(boards.size), Discrete(len(ACTIONS)))

    def forget_steps(self) -> None:
        self.safe_moves, self.reward_sum = [], 0.0

    def reset(self) -> Observations:
        """Show the games as they stand: whoever set `boards` chose where they start."""
        return self._view.observe(self.boards)

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        if self._teacher:
            self.safe_moves.append(self._teacher.safe_moves(self.boards))
        rewards = self.boards.step(self._actions)
        self.reward_sum += float(rewards.sum())
        finished = self.boards.finished
        infos = self._infos()
        if finished.any():
            self.boards.restart(np.flatnonzero(finished), draw_seeds(self._random, int(finished.sum())))
        return self._view.observe(self.boards), rewards.astype(np.float32), finished, infos

    def _infos(self) -> list[dict[str, Any]]:
        """Ask for a game at its step cap to be bootstrapped, unless it was paid a terminal reward instead."""
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        if not self.boards.rules.rewards.terminal_incomplete_beta:
            for index in np.flatnonzero(self.boards.games["ending"] == STEP_CAP):
                last = self._view.observe(self.boards.take(np.array([index])))[0]
                infos[index] = {"terminal_observation": last, "TimeLimit.truncated": True}
        return infos

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError("The games are one batch, with no environment each.")

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        raise NotImplementedError("The games are one batch, with no environment each.")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
