"""A recipe's training command, timed and scored: `uv run scripts/benchmarks/fast.py [--recipe vision]`."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from rollouts.game.playing import Outcomes
from scripts.benchmarks.commands import best_checkpoint, manage, metrics, show
from training import load_policy
from training.evaluation.comparison import pair_up
from training.evaluation.intervals import CONFIDENCE
from training.evaluation.scoring import play_unseen_games, report

GAMES = {10: 2000, 20: 500, 30: 400}
GAMES_OF = {"fast": GAMES, "vision": {10: 1000, 20: 100, 30: 20}}
PHASES = ("bc", "ppo")


def steps_saved(before: Outcomes, after: Outcomes) -> dict[str, Any]:
    """Over the games that both win."""
    pair = pair_up([before, after], 0, 1, CONFIDENCE)
    return {"pairs": pair.both_won, "steps_saved": pair.steps_to_win and vars(pair.steps_to_win)}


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
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--stages", type=int, nargs="+", default=[10], choices=GAMES)
    parser.add_argument("--games", type=int, help=f"that score a checkpoint; by default {GAMES_OF}")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        stages = ",".join(map(str, options.stages))
        command = f"train --stage {stages} --recipe {options.recipe} --seed {options.seed}"
        show({"command": command} | manage(Path(folder), command).costs())
        for size in options.stages:
            score(Path(folder), size, options.games or GAMES_OF[options.recipe][size])


if __name__ == "__main__":
    main()
