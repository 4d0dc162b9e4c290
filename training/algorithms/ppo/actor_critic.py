"""One of our networks as a Stable-Baselines3 policy."""

from collections.abc import Callable
from copy import copy, deepcopy
from typing import Any, Self

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from training.policies.networks.base import Network, features_of


class Extractor(BaseFeaturesExtractor):
    def __init__(self, observation_space: Any, module: nn.Module, features: int, bf16: bool) -> None:
        super().__init__(observation_space, features)
        self.module, self._bf16 = module, bf16

    def forward(self, observations: Tensor) -> Tensor:
        return features_of(self.module, observations, self._bf16)


class ActorCritic(ActorCriticPolicy):
    """Trains `network`'s own modules. A separate value extractor starts as a copy of the policy's."""

    # If set, it gives the logits that moves are drawn from, and `forward` leaves the rest to be filled in.
    actor: Callable[[Tensor], Tensor] | None = None

    def __init__(
        self, *args: Any, network: Network, freeze_bn: bool, bf16: bool = False, **kwargs: Any
    ) -> None:
        # In a list, or it would be registered as a module a second time.
        self._given = [network]
        self._freeze_bn, self._bf16 = freeze_bn, bf16
        kwargs.update(net_arch=[], optimizer_class=torch.optim.AdamW)
        super().__init__(*args, **kwargs)
        if freeze_bn:
            for layer in self._batch_norms():
                layer.requires_grad_(False)

    def make_features_extractor(self) -> BaseFeaturesExtractor:
        network = self._given[0]
        is_for_value = hasattr(self, "pi_features_extractor")
        module = deepcopy(network.extractor) if is_for_value else network.extractor
        return Extractor(self.observation_space, module, network.architecture.features, self._bf16)

    def _build(self, lr_schedule: Schedule) -> None:
        self._build_mlp_extractor()
        self.action_net = self._given[0].policy_head
        self.value_net = self._given[0].value_head
        self.optimizer = torch.optim.AdamW(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)

    @property
    def network(self) -> Network:
        return self._given[0]

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        if self.actor is None:
            return super().forward(obs, deterministic)
        actions = self.actor(obs).softmax(dim=1).multinomial(1).flatten()
        return actions, torch.zeros(len(obs), 1), torch.zeros(len(obs))

    def set_training_mode(self, mode: bool) -> None:
        super().set_training_mode(mode)
        if self._freeze_bn:
            for layer in self._batch_norms():
                layer.eval()

    def for_the_board_of(self, other: Self) -> Self:
        """These very modules and this optimizer, taking the observations that `other` does."""
        shared = copy(other)
        shared._modules, shared.optimizer = self._modules, self.optimizer
        return shared

    def critic_only(self) -> nn.ModuleDict:
        """The modules that a resume needs and the network does not hold."""
        return nn.ModuleDict(
            {} if self.share_features_extractor else {"extractor": self.vf_features_extractor}
        )

    def among_allowed(self, logits: Tensor, observations: Tensor) -> Tensor:
        """The logits that training samples its moves from."""
        return logits

    def logits_and_values(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        seen = self.seen(observations)
        features = self.pi_features_extractor(seen)
        value_features = features if self.share_features_extractor else self.vf_features_extractor(seen)
        return self.action_net(features), self._values(value_features, observations)

    def values_sparing_the_policy(self, observations: Tensor) -> Tensor:
        """Values whose gradient reaches nothing that the policy uses."""
        if self.share_features_extractor:
            self.features_extractor.eval()
        with torch.set_grad_enabled(not self.share_features_extractor):
            features = self.vf_features_extractor(self.seen(observations))
        return self._values(features, observations)

    def logits_of(self, seen: Tensor) -> Tensor:
        return self.action_net(self.pi_features_extractor(seen))

    def seen(self, observations: Tensor) -> Tensor:
        """The network's own view, out of an observation that may hold more."""
        return observations

    def _values(self, features: Tensor, observations: Tensor) -> Tensor:
        return self.value_net(features).flatten()

    def _batch_norms(self) -> list[nn.BatchNorm2d]:
        return [module for module in self.modules() if isinstance(module, nn.BatchNorm2d)]
