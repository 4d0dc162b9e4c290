"""`scratch`, timed and scored, beside Stable-Baselines3's PPO: `uv run scripts/benchmarks/scratch.py`."""

import argparse
import tempfile
from pathlib import Path

from stable_baselines3 import PPO

from scripts.benchmarks import baselines
from scripts.benchmarks.commands import best_checkpoint, manage, show
from training import load_policy
from training.evaluation.scoring import evaluate_policy

GAMES = {10: 1000, 20: 200}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--stages", type=int, nargs="+", default=[10], choices=GAMES)
    parser.add_argument("--baseline", action="store_true", help="then give the best baseline 10×10's time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data, seconds = Path(folder), {}
        for count, size in enumerate(options.stages, 1):
            stages = ",".join(map(str, options.stages[:count]))
            run = manage(data, f"train --stage {stages} --recipe scratch --seed {options.seed}")
            seconds[size], policy = run.seconds, load_policy(best_checkpoint(data, size, "ppo"))
            show({"method": "scratch"} | run.costs() | evaluate_policy(policy, size, GAMES[size], seed=0))
    if options.baseline:
        lr, arguments = baselines.SETTINGS["usual"]
        model = baselines.train(PPO, seconds[10], lr, options.seed, arguments=arguments)
        score = evaluate_policy(baselines.Baseline(model, masked=False), 10, GAMES[10], seed=0)
        show({"method": "Stable-Baselines3's PPO", "steps": model.num_timesteps} | score)


if __name__ == "__main__":
    main()
