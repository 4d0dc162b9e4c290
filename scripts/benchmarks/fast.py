"""A recipe's training command, timed and scored: `uv run scripts/benchmarks/fast.py [--recipe vision]`."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from rollouts.game.playing import Outcomes
from scripts.benchmarks.commands import best_checkpoint, manage, metrics, minutes_of, show
from training import load_policy
from training.evaluation.contest import pair_up
from training.evaluation.intervals import CONFIDENCE
from training.evaluation.scoring import failed_openings, play_unseen_games, report, reporting_seeds

GAMES = {10: 2000, 20: 500, 30: 400}
GAMES_OF = {"fast": GAMES, "vision": {10: 1000, 20: 100, 30: 40}}
OPENINGS, OPENINGS_SEED = 2000, 1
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
        env_steps = metrics(data, size, phase, "evals")[-1]["env_steps"]
        show({"phase": phase, "env_steps": env_steps} | vars(report(outcomes[phase])))
    failed = failed_openings(policy, size, reporting_seeds(OPENINGS_SEED, OPENINGS))
    figures = {"size": size, "minutes": minutes_of(data, size), "openings": OPENINGS, "failed": failed}
    show(figures | steps_saved(outcomes["bc"], outcomes["ppo"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default="fast", choices=GAMES_OF)
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--stages", type=int, nargs="+", default=[10], choices=GAMES)
    parser.add_argument("--games", type=int, help=f"that score a checkpoint; by default {GAMES_OF}")
    parser.add_argument("--data", type=Path, help="a data folder to keep. What it has trained is only scored")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data, stages = options.data or Path(folder), ",".join(map(str, options.stages))
        command = f"train --stage {stages} --recipe {options.recipe} --seed {options.seed}"
        show({"command": command} | manage(data, command).costs())
        for size in options.stages:
            score(data, size, options.games or GAMES_OF[options.recipe][size])


if __name__ == "__main__":
    main()
