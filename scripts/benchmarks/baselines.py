"""Stable-Baselines3's PPO from scratch on 10×10: `uv run scripts/benchmarks/baselines.py`.

The baselines get our compiled batch of games, our view and a network of our size, so only the method differs.
"""

import argparse
import time
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecExtractDictObs
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision
from rollouts.game.seeds import draw_seeds
from rollouts.game.terms import Rewards, Rules, auto_step_cap
from rollouts.game.views.ahead import AHEAD
from rollouts.game.views.base import View
from scripts.benchmarks.commands import show
from training.algorithms.ppo.games import TrainingGames
from training.evaluation.scoring import evaluate_policy
from training.policies.networks.compact import HIDDEN, OUTPUT
from training.policies.policy import Policy

SIZE, GAMES, ENVIRONMENTS = 10, 2000, 256
RULES = Rules(SIZE, auto_step_cap(SIZE), rewards=Rewards(hunger_budget=0.0, terminal_incomplete_beta=0.0))
ARGUMENTS = {
    "n_steps": 64,
    "batch_size": 1024,
    "n_epochs": 4,
    "gamma": 0.99,
    "ent_coef": 0.01,
    "policy_kwargs": {"net_arch": [HIDDEN, OUTPUT], "activation_fn": torch.nn.ReLU},
}
# The leader of the search in the manual. Its lead may be luck, so both sets are run.
SEARCHED = ARGUMENTS | {"gamma": 0.993, "gae_lambda": 0.894, "ent_coef": 0.00568}
SETTINGS = {"searched": (1.57e-3, SEARCHED), "usual": (1e-3, ARGUMENTS)}  # the learning rate falls to 0


class PlainGames(TrainingGames):
    """They answer MaskablePPO's request for masks."""

    def has_attr(self, attr_name: str) -> bool:
        return attr_name == "action_masks"

    def env_method(
        self, method_name: str, *_: object, indices: VecEnvIndices = None, **__: object
    ) -> list[object]:
        return list(self.boards.action_masks())


class Baseline(Policy):
    def __init__(self, model: PPO | MaskablePPO, view: View = AHEAD, *, masked: bool) -> None:
        self._model, self._view, self._masked = model, view, masked

    def decide(self, boards: Boards) -> Decision:
        masks = {"action_masks": boards.action_masks()} if self._masked else {}
        return self._model.predict(self._view.observe(boards), deterministic=True, **masks)[0], None  # type: ignore[arg-type]


def train(
    kind: type[PPO | MaskablePPO],
    seconds: float,
    lr: float,
    seed: int,
    view: View = AHEAD,
    arguments: Mapping[str, Any] = ARGUMENTS,
) -> PPO | MaskablePPO:
    random, deadline = np.random.default_rng(seed), time.perf_counter() + seconds
    boards = Boards.new(RULES, draw_seeds(random, ENVIRONMENTS))
    games = VecExtractDictObs(PlainGames(boards, view, random), "view")
    model = kind(
        "MlpPolicy",
        games,
        learning_rate=lambda _: lr * max(deadline - time.perf_counter(), 0) / seconds,
        seed=seed,
        **arguments,
    )
    model.set_logger(Logger(folder=None, output_formats=[]))
    while time.perf_counter() < deadline:
        model.learn(model.n_steps * ENVIRONMENTS, reset_num_timesteps=False)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=250, help="of training, for each")
    parser.add_argument("--lr", type=float, help="in place of the settings' own first learning rate")
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    options = parser.parse_args()
    seconds = options.seconds
    for name, kind in product(options.settings, (PPO, MaskablePPO)):
        lr, arguments = SETTINGS[name]
        lr = lr if options.lr is None else options.lr
        model = train(kind, seconds, lr, options.seed, arguments=arguments)
        for masked in (False, True)[: 1 + (kind is MaskablePPO)]:
            facts = {
                "method": kind.__name__,
                "settings": name,
                "masked": masked,
                "seconds": seconds,
                "steps": model.num_timesteps,
            }
            show(facts | evaluate_policy(Baseline(model, masked=masked), SIZE, GAMES, options.seed))


if __name__ == "__main__":
    main()
