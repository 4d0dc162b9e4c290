"""The policy for guided games: it samples among the safe moves, and its value reads the teacher's hints."""

from typing import Any

from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from rollouts.game.terms import ACTIONS
from training.learners.descent import UNSAFE_LOGIT
from training.learners.ppo.actor_critic import ActorCritic
from training.learners.ppo.guided_games import EXTRAS, HINTS

HIDDEN = 64


class HintedValue(nn.Module):
    """What the hints add to the value. It starts at 0, like the value head."""

    def __init__(self, features: int) -> None:
        super().__init__()
        # A layer each, so that the few hints are not drowned by the many features at the start.
        self.from_features, self.from_hints = nn.Linear(features, HIDDEN), nn.Linear(HINTS, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, features: Tensor, hints: Tensor) -> Tensor:
        return self.output((self.from_features(features) + self.from_hints(hints)).relu()).flatten()


class GuidedActorCritic(ActorCritic):
    def __init__(self, *args: Any, view_shape: tuple[int, ...], **kwargs: Any) -> None:
        self._view_shape = view_shape
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.hinted_value = HintedValue(self.features_dim)
        super()._build(lr_schedule)

    def critic_only(self) -> nn.ModuleDict:
        return nn.ModuleDict({**super().critic_only(), "hinted_value": self.hinted_value})

    def among_allowed(self, logits: Tensor, observations: Tensor) -> Tensor:
        return logits.masked_fill(observations[:, -len(ACTIONS) :] == 0, UNSAFE_LOGIT)

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self.logits_and_values(obs)
        log_probabilities = self.among_allowed(logits, obs).log_softmax(dim=1)
        actions = (
            log_probabilities.argmax(1, keepdim=True)
            if deterministic
            else log_probabilities.exp().multinomial(1)
        )
        return actions.flatten(), values[:, None], log_probabilities.gather(1, actions).flatten()

    def predict_values(self, obs: Any) -> Tensor:
        return self.logits_and_values(obs)[1][:, None]

    def seen(self, observations: Tensor) -> Tensor:
        return observations[:, :-EXTRAS].unflatten(1, self._view_shape)

    def _values(self, features: Tensor, observations: Tensor) -> Tensor:
        hints = observations[:, -EXTRAS : -len(ACTIONS)]
        return super()._values(features, observations) + self.hinted_value(features, hints)
