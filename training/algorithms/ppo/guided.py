"""Guided PPO learns only to be quick: the teacher masks the unsafe actions, and shapes the reward.

On a large board, the luck of where food falls swamps the difference that one move makes. So the steps
to a food are penalized in two parts: at once, what the teacher would expect them to be, over all the cells
where it could fall; then, move by move, whatever is wasted against the teacher's route. The sum has the
same expectation as the steps themselves, without the luck, and a hole costs at the very next food.
"""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn
from torch import Tensor, nn

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Outlook, survey
from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import Observations
from training.algorithms.descent import UNSAFE_LOGIT
from training.algorithms.games import restart_openers, step_past_forced_moves
from training.algorithms.ppo.actor_critic import ActorCritic
from training.algorithms.ppo.env import TrainingGames
from training.cores import for_spans

# An observation is the flattened view, then the privileged critic inputs, then the action mask.
CRITIC_INPUTS = 6
EXTRAS = CRITIC_INPUTS + len(ACTIONS)
# This many board sides of steps cost as much as a food earns.
SIDES_PER_FOOD = 2
HIDDEN = 64


class GuidedGames(TrainingGames):
    skip_forced_share = 0.0

    def reset(self) -> Observations:
        self.meals: list[NDArray[np.bool_]] = []  # one (games,) a step of this collection
        restart_openers(self.boards, self._random)
        return super().reset()

    def step_wait(self) -> VecEnvStepReturn:
        before, planned = self.boards.games.copy(), self._outlook.to_food
        rewards = self._play(self._actions)
        taken = self.boards.games["steps"] - before["steps"]
        self.meals.append(self.boards.games["length"] > before["length"])
        finished, infos = self._restart_finished()
        observations = self._observe()
        to_come = np.where(self.meals[-1], self._outlook.to_any_cell, self._outlook.to_food)
        shaping = np.where(finished, 0.0, taken + to_come - planned)
        rewards -= shaping / (SIDES_PER_FOOD * self.boards.size)
        return observations, rewards.astype(np.float32), finished, infos

    def _observation_space(self) -> Space[Any]:
        return Box(-np.inf, np.inf, (self._width(),), np.float32)

    def _width(self) -> int:
        return math.prod(self._view.shape(self.boards.size)) + EXTRAS

    def _observe(self) -> Observations:
        observations, self._outlook = self._look_at(self.boards)
        return observations

    def _observation_of(self, boards: Boards) -> Observations:
        return self._look_at(boards)[0]

    def _look_at(self, boards: Boards) -> tuple[Observations, Outlook]:
        observations = np.empty((len(boards), self._width()), np.float32)

        def see_and_survey(span: slice) -> Outlook:
            part = boards.part(span)
            observations[span, :-EXTRAS] = self._view.observe(part).reshape(len(part), -1)
            return survey(part, self._teacher)

        outlook = Outlook(*np.concatenate(for_spans(see_and_survey, len(boards)), axis=1))
        observations[:, -EXTRAS:] = np.hstack(
            [_critic_inputs(boards, outlook), self._teacher.safe_moves(boards)]
        )
        return observations, outlook

    def _step(self, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        return step_past_forced_moves(
            self.boards, actions, self._teacher, self.skip_forced_share, self._random
        )


def _critic_inputs(boards: Boards, outlook: Outlook) -> NDArray[np.float64]:
    routes = np.stack([outlook.to_food, outlook.to_any_cell], axis=1) / (SIDES_PER_FOOD * boards.size)
    coverage = boards.games["length"] / boards.size**2
    return np.column_stack([routes, np.log(routes + 0.02), 4 * outlook.far_share, 2 * coverage - 1])


class PerFoodBuffer(RolloutBuffer):
    """Discounts at each food and not in between. By the step, putting off a cost would look like a gain."""

    def __init__(self, *args: Any, games: GuidedGames, per_food: float, **kwargs: Any) -> None:
        self._games, self._per_food = games, per_food
        super().__init__(*args, **kwargs)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        next_values = np.vstack([self.values[1:], last_values.cpu().numpy().T])
        going_on = 1.0 - np.vstack([self.episode_starts[1:], dones])
        discounts = np.where(self._games.meals, self._per_food, 1.0) * going_on
        td_errors = self.rewards + discounts * next_values - self.values
        advantage = np.zeros(self.n_envs)
        for step in reversed(range(self.buffer_size)):
            advantage = td_errors[step] + discounts[step] * self.gae_lambda * advantage
            self.advantages[step] = advantage
        self.returns = self.advantages + self.values


class PrivilegedValue(nn.Module):
    """What the privileged critic inputs add to the value. It starts at 0, like the value head.

    Checkpoints store its layers under their names, in which those inputs are "hints".
    """

    def __init__(self, features: int) -> None:
        super().__init__()
        # A layer each, so that the few inputs are not drowned by the many features at the start.
        self.from_features, self.from_hints = nn.Linear(features, HIDDEN), nn.Linear(CRITIC_INPUTS, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, features: Tensor, hints: Tensor) -> Tensor:
        return self.output((self.from_features(features) + self.from_hints(hints)).relu()).flatten()


class GuidedActorCritic(ActorCritic):
    """Masks the unsafe actions when it samples, and gives its critic the privileged inputs."""

    def __init__(self, *args: Any, view_shape: tuple[int, ...], **kwargs: Any) -> None:
        self._view_shape = view_shape
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.hinted_value = PrivilegedValue(self.features_dim)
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
