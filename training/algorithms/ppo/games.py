"""PPO's training games on one board, as a Stable-Baselines3 vector environment."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Space
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from rollouts.game.boards import Boards
from rollouts.game.terms import ACTIONS, STEP_CAP
from rollouts.game.views.base import Observations, View
from training.algorithms.losses.base import Loss
from training.algorithms.rewards import PaidBoards, Reward, Shaping, Step, game_reward
from training.algorithms.sampling.masks import ActionMask
from training.algorithms.sampling.starts import restart_finished, restart_openers
from training.kernels.cores import observed
from training.sb3 import BatchVecEnv


class TrainingGames(BatchVecEnv):
    """An observation has the `view`, and may have the `allowed` moves and the critic's `hints`."""

    def __init__(
        self,
        boards: Boards,
        view: View,
        random: np.random.Generator,
        *,
        mask: ActionMask | None = None,
        reward: Reward = game_reward,
        shaping: Shaping | None = None,
        hints: Callable[[Boards], NDArray[np.float32]] | None = None,
    ) -> None:
        self.boards = boards
        self._view, self._random, self._mask, self._hints = view, random, mask, hints
        self._reward, self._shaping = reward, shaping
        self.views = np.empty((0, len(boards), *view.shape(boards.size)), np.float32)
        self.begin(1, [])
        self.spaces: dict[str, Space[Any]] = {"view": view.space(boards.size)}
        if mask:
            self.spaces["allowed"] = Box(0, 1, (len(ACTIONS),), np.bool_)
        if hints:
            self.spaces["hints"] = Box(-np.inf, np.inf, hints(Boards.new(boards.rules, [0])).shape[1:])
        super().__init__(len(boards), Dict(self.spaces), Discrete(len(ACTIONS)))

    def begin(self, steps: int, losses: Sequence[Loss]) -> None:
        """Start the records of a collection. Each has an array a step, with a row for each game."""
        if len(self.views) <= steps:  # else they are used again: fresh memory would cost an eighth of a cycle
            self.views = np.empty((steps + 1, *self.views.shape[1:]), np.float32)
        self.targets: list[tuple[Loss, list[np.ndarray]]] = [(loss, []) for loss in losses]
        self.meals: list[NDArray[np.bool_]] = []
        self._step = 0
        self.steps_played, self.reward_sum = 0, 0.0  # skipped moves included, and as the game pays

    def reset(self) -> dict[str, np.ndarray]:
        """The games go on as they stand: whoever set `boards` chose where they start."""
        if self._mask:  # masked games seldom end
            restart_openers(self.boards, self._random)
        self._step = 0
        return self._observe(self.boards, self.views[0])

    def step_wait(self) -> VecEnvStepReturn:
        boards, before = self.boards, self.boards.copy()
        for loss, targets in self.targets:
            targets.append(loss.targets(before))
        moved = PaidBoards.of(boards, self._reward)
        own = self._mask.step(moved, self._actions) if self._mask else moved.step(self._actions)
        step = Step(before, boards, moved.paid)
        self.meals.append(step.ate)
        self.steps_played += boards.steps - before.steps
        self.reward_sum += float(own.sum())
        rewards = self._shaping(step) if self._shaping else step.rewards
        finished, infos = boards.finished, self._infos()
        restart_finished(boards, self._random)
        self._step = (self._step + 1) % len(self.views)
        return self._observe(boards, self.views[self._step]), rewards.astype(np.float32), finished, infos

    def _observe(self, boards: Boards, out: Observations | None = None) -> dict[str, np.ndarray]:
        observation: dict[str, np.ndarray] = {"view": observed(self._view, boards, out)}
        if self._mask:
            observation["allowed"] = self._mask.allowed(boards)
        if self._hints:
            observation["hints"] = self._hints(boards)
        return observation

    def _infos(self) -> list[dict[str, Any]]:
        """At the step cap, PPO bootstraps from the value only if there is no terminal penalty.

        Doing both would count the ending twice.
        """
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        if not self.boards.rules.rewards.terminal_incomplete_beta:
            for index in np.flatnonzero(self.boards.games["ending"] == STEP_CAP):
                last = self._observe(self.boards.take(np.array([index])))
                infos[index] = {"terminal_observation": last, "TimeLimit.truncated": True}
        return infos
