"""Our time to coverage 0.7 on 10×10 from the raw planes: `uv run scripts/benchmarks/vision.py`.

Stable-Baselines3's PPO, with a small CNN on the same planes, then gets three times as long.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from rollouts.game.views.grid import CHANNELS, GRID
from scripts.benchmarks import baselines
from scripts.benchmarks.commands import best_checkpoint, manage, metrics, show
from training import load_policy
from training.evaluation.scoring import evaluate_policy

SIZE, TARGET, TIMES_OURS, FEATURES = 10, 0.7, 3, 128


class SmallCnn(BaseFeaturesExtractor):
    def __init__(self, observation_space: Any) -> None:
        super().__init__(observation_space, FEATURES)
        self.layers = nn.Sequential(
            *(nn.Conv2d(CHANNELS, 16, 3, padding=1), nn.ReLU()),
            *(nn.Conv2d(16, 32, 3, stride=2, padding=1), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(32 * (SIZE // 2) ** 2, FEATURES), nn.ReLU()),
        )

    def forward(self, planes: Tensor) -> Tensor:
        return self.layers(planes)


def our_seconds(seed: int, games: int) -> float:
    """From the command to its exit, for BC up to the first eval that reaches the target."""
    with tempfile.TemporaryDirectory() as folder:
        data, command = Path(folder), f"train --stage {SIZE} --recipe vision --phase bc --seed {seed}"
        run = manage(data, command, {"bc.target_coverage": TARGET})
        curve = [round(one["coverage"], 3) for one in metrics(data, SIZE, "bc", "evals")]
        score = evaluate_policy(load_policy(best_checkpoint(data, SIZE, "bc")), SIZE, games, seed)
    show(
        {"method": "vision", "ended_by": run.output["phases"][0]["ended_by"], "evals": curve}
        | run.costs()
        | score
    )
    return run.seconds


def against_ppo(seed: int, games: int) -> None:
    seconds = TIMES_OURS * our_seconds(seed, games)
    cnn = {"policy_kwargs": {"features_extractor_class": SmallCnn, "net_arch": []}}
    for name, (lr, arguments) in baselines.SETTINGS.items():
        model = baselines.train(PPO, seconds, lr, seed, GRID, arguments | cnn)
        score = evaluate_policy(baselines.Baseline(model, GRID, masked=False), SIZE, games, seed)
        show({"method": f"PPO, {name}", "seconds": round(seconds, 1), "steps": model.num_timesteps} | score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=200, help="unseen ones, which score each result")
    options = parser.parse_args()
    against_ppo(options.seed, options.games)


if __name__ == "__main__":
    main()
