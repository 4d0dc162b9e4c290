"""The compiled batch of games as a Stable-Baselines3 vector environment."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from rollouts.game.env import RENDERING, cap_terminates, checked_actions, checked_options, picture
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import END_REASONS, STEP_CAP
from rollouts.game.vector_env import SnakeVectorEnv
from rollouts.game.views.base import Observations


class BatchVecEnv(VecEnv):
    """The games are one batch, with no environment each."""

    render_mode: str | None = None

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError("The games have no environment each.")

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        raise NotImplementedError("The games have no environment each.")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


class SnakeVecEnv(BatchVecEnv):
    """Takes the options of `SnakeEnv`. It needs no `Monitor`: a finished game's info has its `episode`."""

    def __init__(self, num_envs: int = 1, seed: int | None = None, **options: Any) -> None:
        self._games = games = SnakeVectorEnv(num_envs, **options)
        self._returns, self.render_mode = np.zeros(num_envs), games.render_mode
        super().__init__(num_envs, games.single_observation_space, games.single_action_space)
        self.metadata = dict(RENDERING)
        if seed is not None:
            self.seed(seed)

    def reset(self) -> Observations:
        states = [options["state"] for options in self._options if checked_options(options, "state")]
        observations, _ = self._games.reset(seed=self._seeds, options={"state": states} if states else None)
        self._returns[:] = 0
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_wait(self) -> VecEnvStepReturn:
        boards = self._games.boards
        rewards = boards.step(checked_actions(self._actions))
        self._returns += rewards
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]  # wrappers write to them
        finished = boards.finished
        ended = np.flatnonzero(finished)
        if len(ended):
            for index, last in zip(ended.tolist(), self._games.view.observe(boards.take(ended)), strict=True):
                infos[index] = {"terminal_observation": last, **self._outcome(index)}
            boards.restart(ended, draw_seeds(self._games.np_random, len(ended)))
            self._returns[ended] = 0
        return self._games.view.observe(boards), rewards.astype(np.float32), finished, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return self._games.action_masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """`action_masks` and `state` give what each game's own environment would."""
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        if method_name == "state":
            return [self._games.boards.state(index) for index in self._get_indices(indices)]
        return super().env_method(method_name)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """Only then does `evaluate_policy` read `episode`, and not sum rewards that a wrapper has changed."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> list[NDArray[np.uint8]]:
        return [picture(self._games.boards, index) for index in range(self.num_envs)]

    def _outcome(self, index: int) -> dict[str, Any]:
        game = self._games.boards.games[index]
        return {
            "TimeLimit.truncated": bool(game["ending"] == STEP_CAP)
            and not cap_terminates(self._games.boards.rules),
            "episode": {"r": float(self._returns[index]), "l": int(game["steps"])},
            "end_reason": END_REASONS[game["ending"]],
            "length": int(game["length"]),
            "coverage": int(game["length"]) / self._games.boards.size**2,
        }
