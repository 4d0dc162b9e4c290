"""The README's training command, timed and scored: `uv run scripts/benchmarks/fast.py`."""

import argparse
import shutil
import tempfile
from pathlib import Path
from typing import Any

from rollouts.game.playing import Outcomes
from rollouts.game.terms import WIN
from scripts.benchmarks.commands import best_checkpoint, manage, metrics, show
from training import load_policy
from training.learners.evaluation import play_unseen_games, report
from training.learners.statistics import mean_interval

GAMES = {10: 2000, 20: 500, 30: 100}
PHASES = ("bc", "ppo")


def paired_gain(bc: Outcomes, ppo: Outcomes) -> dict[str, Any]:
    """The steps that PPO saves, over the games that both win."""
    both = (bc.endings == WIN) & (ppo.endings == WIN)
    saved = bc.steps[both] - ppo.steps[both]
    return {
        "pairs": len(saved),
        "steps_saved": saved.mean() if both.any() else None,
        "interval": mean_interval(saved),
    }


def score(data: Path, size: int, games: int) -> None:
    outcomes = {}
    for phase in PHASES:
        policy = load_policy(best_checkpoint(data, size, phase))
        outcomes[phase] = play_unseen_games(policy, size, games, seed=0)
        show(
            {"phase": phase, "env_steps": metrics(data, size, phase)[-1]["env_steps"]}
            | report(outcomes[phase])
        )
    show({"size": size} | paired_gain(**outcomes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="of training")
    parser.add_argument("--stages", type=int, nargs="+", default=[10], choices=GAMES)
    parser.add_argument("--games", type=int, help=f"that score a checkpoint; by default {GAMES}")
    parser.add_argument("--keep", type=Path, help="a folder for a copy of each run's data")
    options = parser.parse_args()
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            command = f"train --stage {','.join(map(str, options.stages))} --recipe fast --seed {seed}"
            show({"command": command} | manage(Path(folder), command).costs())
            if options.keep:
                shutil.copytree(folder, options.keep / f"seed-{seed}")
            for size in options.stages:
                score(Path(folder), size, options.games or GAMES[size])


if __name__ == "__main__":
    main()
