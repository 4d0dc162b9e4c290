"""A recipe's training command, timed and scored: `uv run scripts/benchmarks/fast.py [--recipe vision]`."""

import argparse
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rollouts.game.playing import Outcomes
from scripts.benchmarks.commands import best_checkpoint, manage, metrics, show
from training import load_policy
from training.evaluation.comparison import pair_up
from training.evaluation.intervals import CONFIDENCE
from training.evaluation.scoring import play_unseen_games, report

GAMES = {10: 2000, 20: 500, 30: 100}
GAMES_OF = {"fast": GAMES, "vision": {10: 1000, 20: 100, 30: 20}}
PHASES = ("bc", "ppo")


def steps_saved(before: Outcomes, after: Outcomes) -> dict[str, Any]:
    """Over the games that both win."""
    pair = pair_up([before, after], 0, 1, CONFIDENCE)
    return {"pairs": pair.both_won, "steps_saved": pair.steps_to_win and asdict(pair.steps_to_win)}


def score(data: Path, size: int, games: int) -> None:
    outcomes = {}
    for phase in PHASES:
        policy = load_policy(best_checkpoint(data, size, phase))
        outcomes[phase] = play_unseen_games(policy, size, games, seed=0)
        show(
            {"phase": phase, "env_steps": metrics(data, size, phase)[-1]["env_steps"]}
            | vars(report(outcomes[phase]))
        )
    show({"size": size} | steps_saved(outcomes["bc"], outcomes["ppo"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default="fast", choices=GAMES_OF)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="of training")
    parser.add_argument("--stages", type=int, nargs="+", default=[10], choices=GAMES)
    parser.add_argument("--games", type=int, help=f"that score a checkpoint; by default {GAMES_OF}")
    parser.add_argument("--keep", type=Path, help="a folder for a copy of each run's data")
    options = parser.parse_args()
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            stages = ",".join(map(str, options.stages))
            command = f"train --stage {stages} --recipe {options.recipe} --seed {seed}"
            show({"command": command} | manage(Path(folder), command).costs())
            if options.keep:
                shutil.copytree(folder, options.keep / f"seed-{seed}")
            for size in options.stages:
                score(Path(folder), size, options.games or GAMES_OF[options.recipe][size])


if __name__ == "__main__":
    main()
