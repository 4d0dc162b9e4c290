"""From our settings to Stable-Baselines3's arguments."""

import math
import warnings
from typing import Any

from stable_baselines3.common.logger import Logger

from training.learners.descent import adamw_options
from training.learners.ppo.actor_critic import ActorCritic
from training.learners.ppo.algorithm import SnakePpo
from training.learners.ppo.games import TrainingGames
from training.learners.ppo.guided_actor_critic import GuidedActorCritic
from training.learners.ppo.guided_games import GuidedGames, PerFoodBuffer
from training.policies.networks.base import Network
from training.settings import PpoSettings, Settings


def stock_arguments(settings: PpoSettings, network: Network, games: TrainingGames) -> dict[str, Any]:
    device = network.policy_head.weight.device
    return {
        "policy": ActorCritic,
        "env": games,
        "learning_rate": settings.lr,
        "n_steps": math.ceil(settings.rollout_steps / games.num_envs),
        "batch_size": settings.minibatch_size,
        "n_epochs": settings.epochs,
        "gamma": settings.gamma,
        "gae_lambda": settings.gae_lambda,
        "clip_range": settings.clip,
        "ent_coef": settings.entropy_weight,
        "target_kl": settings.target_kl or None,
        "device": device,
        "policy_kwargs": {
            "network": network,
            "freeze_bn": settings.freeze_bn,
            "share_features_extractor": settings.share_features_extractor,
            "optimizer_kwargs": adamw_options(device, settings.weight_decay),
        },
    }


def _guided(arguments: dict[str, Any], network: Network, games: GuidedGames) -> dict[str, Any]:
    view_shape = network.architecture.view.shape(games.boards.size)
    return arguments | {
        "policy": GuidedActorCritic,
        "policy_kwargs": arguments["policy_kwargs"] | {"view_shape": view_shape},
        "rollout_buffer_class": PerFoodBuffer,
        "rollout_buffer_kwargs": {"games": games, "per_food": arguments["gamma"]},
        "gamma": 1.0,  # by the step, which is how the value at the step cap is bootstrapped
    }


def assemble(
    settings: Settings, network: Network, games: TrainingGames, micro_batch: int, bf16: bool
) -> SnakePpo:
    arguments = stock_arguments(settings.ppo, network, games)
    arguments["policy_kwargs"]["bf16"] = bf16
    if isinstance(games, GuidedGames):
        games.skip_forced_share = settings.ppo.skip_forced_share
        arguments = _guided(arguments, network, games)
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "You have specified a mini-batch size"
        )  # a short last batch is fine
        model = SnakePpo(**arguments)
    # Its own logger would make a temporary folder for every cycle.
    model.set_logger(Logger(folder=None, output_formats=[]))
    model.micro_batch = micro_batch
    model.safety_weight, model.safety_margin = settings.ppo.safety_weight, settings.snake.safety_margin
    return model
