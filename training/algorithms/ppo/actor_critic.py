"""One of our networks with a critic, as Stable-Baselines3's collection wants a policy."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _NormBase

from training.algorithms.sampling.masks import only
from training.policies.critic import own_parts
from training.policies.networks.base import Network, features_of

Observation = dict[str, Tensor]  # of each game, as `TrainingGames` gives it


def among_allowed(logits: Tensor, observation: Observation) -> Tensor:
    """The log-probabilities that training samples its moves from."""
    return (only(observation["allowed"], logits) if "allowed" in observation else logits).log_softmax(dim=1)


class ActorCritic(nn.Module):
    """It trains `network`'s own modules. A separate value extractor starts as a copy of the policy's."""

    def __init__(
        self, network: Network, *, shared: bool, privileged: bool, freeze_bn: bool, bf16: bool
    ) -> None:
        super().__init__()
        # Checkpoints keep the optimizer's state in the order of these modules, and the critic's by name.
        self.extractor = network.extractor
        self.critic = own_parts(network, shared=shared, privileged=privileged)
        self.policy_head, self.value_head = network.policy_head, network.value_head
        self.shared, self.device, self._freeze_bn, self._bf16 = shared, network.device, freeze_bn, bf16
        nn.init.zeros_(self.value_head.weight)
        nn.init.zeros_(self.value_head.bias)
        for layer in self.modules():
            if freeze_bn and isinstance(layer, _NormBase):
                layer.requires_grad_(False)

    def set_training_mode(self, mode: bool) -> None:
        """An update must see the network that collected its steps, so dropout and its like stay off."""
        self.eval()
        for layer in self.modules():
            # cuDNN trains an RNN in no other mode.
            is_plain_rnn = isinstance(layer, nn.RNNBase) and not layer.dropout
            if is_plain_rnn or (isinstance(layer, _NormBase) and not self._freeze_bn):
                layer.train(mode)

    def forward(self, observation: Observation) -> tuple[Tensor, Tensor, Tensor]:
        """A sampled move for each game, its value, and the move's log-probability."""
        logits, values = self.logits_and_values(observation)
        log_probabilities = among_allowed(logits, observation)
        actions = log_probabilities.exp().multinomial(1)
        return actions.flatten(), values, log_probabilities.gather(1, actions).flatten()

    def predict_values(self, observation: Observation) -> Tensor:
        return self.logits_and_values(observation)[1]

    def obs_to_tensor(self, observation: dict[str, np.ndarray]) -> tuple[Observation, bool]:
        return {name: torch.from_numpy(part).to(self.device) for name, part in observation.items()}, True

    def logits_and_values(self, observation: Observation) -> tuple[Tensor, Tensor]:
        features = features_of(self.extractor, observation["view"], self._bf16)
        value_features = features if self.shared else self._value_features(observation)
        return self.policy_head(features), self._values(value_features, observation)

    def values_sparing_the_policy(self, observation: Observation) -> Tensor:
        """Values whose gradient reaches nothing that the policy uses."""
        if self.shared:
            self.extractor.eval()
        with torch.set_grad_enabled(not self.shared):
            features = self._value_features(observation)
        return self._values(features, observation)

    def logits_of(self, seen: Tensor) -> Tensor:
        return self.policy_head(features_of(self.extractor, seen, self._bf16))

    def _value_features(self, observation: Observation) -> Tensor:
        extractor = self.extractor if self.shared else self.critic.get_submodule("extractor.module")
        return features_of(extractor, observation["view"], self._bf16)

    def _values(self, features: Tensor, observation: Observation) -> Tensor:
        values = self.value_head(features).flatten()
        if "hints" in observation:
            return values + self.critic["hinted_value"](features, observation["hints"])
        return values
