"""From our settings to Stable-Baselines3's arguments."""

import math
import warnings
from typing import Any

from stable_baselines3.common.logger import Logger

from training.learners.descent import adamw_options
from training.learners.ppo.actor_critic import ActorCritic
from training.learners.ppo.algorithm import SnakePpo
from training.learners.ppo.games import TrainingGames
from training.policies.networks.base import Network
from training.settings import PpoSettings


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


def assemble(settings: PpoSettings, network: Network, games: TrainingGames, micro_batch: int) -> SnakePpo:
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "You have specified a mini-batch size"
        )  # a short last batch is fine
        model = SnakePpo(**stock_arguments(settings, network, games))
    # Its own logger would make a temporary folder for every cycle.
    model.set_logger(Logger(folder=None, output_formats=[]))
    model.micro_batch = micro_batch
    model.safety_weight = settings.safety_weight
    return model
