"""An algorithm of Stable-Baselines3 or sb3-contrib, written as any plug-in's would be.

Its policy is a copy of the lab's network. So a checkpoint of it is an ordinary one, which plays, exports and
is inherited without the plug-in, and a comparison with PPO is of the algorithms alone.
"""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, cast

import numpy as np
import torch
from gymnasium.spaces import Discrete, Space
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn
from torch import Tensor, nn

from training.algorithms.plugged.lab import Lab
from training.policies.networks.base import Network
from training.sb3 import BatchVecEnv

STEPS_AN_UPDATE = 1024  # or one rollout, if that is longer
NETWORKS_OWN = {"net_arch", "activation_fn", "features_extractor_class", "share_features_extractor"}
Q_NETWORKS = ("q_net", "quantile_net")
COUNTERS = ("num_timesteps", "_n_updates", "_n_calls", "_episode_num", "exploration_rate")


class LabVecEnv(BatchVecEnv):
    def __init__(self, lab: Lab, count: int) -> None:
        self.games, self._lab = lab.games(count), lab
        super().__init__(count, lab.network.architecture.view.space(self.games.size), Discrete(lab.actions))

    def reset(self) -> np.ndarray:
        self.games.restart()
        return self.games.observations.cpu().numpy()

    def step_wait(self) -> VecEnvStepReturn:
        step = self.games.step(self._actions)
        _, _, rewards, last, terminated, truncated = (tensor.cpu().numpy() for tensor in step)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(terminated | truncated):
            infos[index] = {"terminal_observation": last[index], "TimeLimit.truncated": truncated[index]}
        return self.games.observations.cpu().numpy(), rewards, terminated | truncated, infos

    def action_masks(self) -> np.ndarray:
        """The moves that do not collide. Any skill is allowed."""
        if self._lab.part.skills:
            return np.ones((self.num_envs, self._lab.actions), np.bool_)
        return self.games.positions.boards.action_masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        return list(getattr(self, method_name)())


class Extractor(BaseFeaturesExtractor):
    def __init__(self, space: Space[Any], network: Network) -> None:
        super().__init__(space, network.architecture.features)
        self.module = deepcopy(network.extractor)

    def forward(self, observations: Tensor) -> Tensor:
        return self.module(observations)


def _policy_class(lab: Lab, options: Mapping[str, Any]) -> type:
    """The algorithm's own kind of policy, on the lab's extractor."""
    kind = cast(Any, lab.part.code).policy_aliases.get("MlpPolicy")
    if kind is None:
        raise lab.part.fault("has a policy with a memory, which the lab cannot score from any position")
    for name in sorted(NETWORKS_OWN & {*options}):
        raise lab.part.fault(f"trains the lab's network, so it takes no {name}: use register_network")

    def make_features_extractor(policy: Any) -> Extractor:
        return Extractor(policy.observation_space, lab.network)

    return type(kind.__name__, (kind,), {"make_features_extractor": make_features_extractor})


class Sb3Method:
    def __init__(self, lab: Lab, environments: int, **keywords: Any) -> None:
        algorithm, self.lab = cast(Any, lab.part.code), lab
        options = keywords.get("policy_kwargs") or {}
        keywords |= {"policy_kwargs": {"net_arch": [], **options}, "device": lab.network.device}
        self.model = model = algorithm(_policy_class(lab, options), LabVecEnv(lab, environments), **keywords)
        model.set_logger(Logger(folder=None, output_formats=[]))
        model.action_space.seed(int(lab.random.integers(2**32)))
        model._update_current_progress_remaining = self._follow_the_budget
        self.q_values = isinstance(model, OffPolicyAlgorithm)
        self._copy_in()

    def _follow_the_budget(self, *steps: int) -> None:
        """Its schedules run over the whole budget, and not over one call of `learn`."""
        self.model._current_progress_remaining = 1 - self.lab.progress

    def _goes_on(self, *variables: object) -> bool:
        return not self.lab.stop_requested()

    def update(self) -> dict[str, float]:
        logged = self.model.logger.name_to_value
        logged.clear()
        self.model.learn(STEPS_AN_UPDATE, self._goes_on, log_interval=None, reset_num_timesteps=False)
        self._copy_out()
        names = (name for name in logged if name.startswith("train/") and np.isfinite(logged[name]))
        return {name.removeprefix("train/"): logged[name] for name in names}

    def _layers(self) -> tuple[nn.Module, nn.Linear, nn.Linear | None]:
        """Its extractor, the head that chooses, and its value's head."""
        policy = self.model.policy
        holder = getattr(policy, "q_net", None) or getattr(policy, "quantile_net", policy)
        head = next(getattr(holder, name) for name in ("action_net", *Q_NETWORKS) if hasattr(holder, name))
        linear = next(layer for layer in head.modules() if isinstance(layer, nn.Linear))
        return holder.features_extractor.module, linear, getattr(policy, "value_net", None)

    @torch.no_grad()
    def _copy_in(self) -> None:
        """QR-DQN has a head for each quantile. Each starts as the network's, and their mean is copied out."""
        network, (extractor, head, _) = self.lab.network, self._layers()
        extractor.load_state_dict(network.extractor.state_dict())
        for theirs, ours in zip(head.parameters(), network.policy_head.parameters(), strict=True):
            theirs.view(-1, *ours.shape).copy_(ours)
        for name in Q_NETWORKS:
            if hasattr(self.model, name):
                getattr(self.model, f"{name}_target").load_state_dict(getattr(self.model, name).state_dict())
        self._refresh_the_vector()

    def _refresh_the_vector(self) -> None:
        """ARS searches around a flat copy of the weights."""
        if hasattr(self.model, "weights"):
            self.model.weights = nn.utils.parameters_to_vector(self.model.policy.parameters()).detach()

    @torch.no_grad()
    def _copy_out(self) -> None:
        network, (extractor, head, value_head) = self.lab.network, self._layers()
        network.extractor.load_state_dict(extractor.state_dict())
        for theirs, ours in zip(head.parameters(), network.policy_head.parameters(), strict=True):
            ours.copy_(theirs.view(-1, *ours.shape).mean(dim=0))
        if value_head is not None:
            network.value_head.load_state_dict(value_head.state_dict())

    def state_dict(self) -> dict[str, Any]:
        counters = {name: getattr(self.model, name) for name in COUNTERS if hasattr(self.model, name)}
        return {"parameters": self.model.get_parameters(), "counters": counters}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """The replay buffer is not kept, so it fills to `learning_starts` again."""
        model = self.model
        model.set_parameters(state["parameters"], device=model.device)
        vars(model).update(state["counters"])
        self._refresh_the_vector()
        if hasattr(model, "learning_starts"):
            model.learning_starts += model.num_timesteps
