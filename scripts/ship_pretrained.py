"""Ship a run's best PPO checkpoints as the pretrained policies: `uv run scripts/ship_pretrained.py DATA`."""

import argparse
import json
from pathlib import Path
from typing import Any

from rollouts.recording import Metadata, record, write_rollout
from scripts.benchmarks.commands import best_checkpoint
from scripts.benchmarks.fast import GAMES, GAMES_OF
from stages.storage import records
from training import load_policy, pretrained
from training.evaluation.scoring import play_games, report, reporting_seeds
from training.policies.checkpoints import read_checkpoint, save_tensors, without_resume_state


def how_it_was_made(run: dict[str, Any], stages: list[int]) -> dict[str, Any]:
    words = [f"train --stage {','.join(map(str, stages))} --recipe {run['recipe']} --seed {run['seed']}"]
    words += [f"--set {key}={value}" for key, value in run["flags"].items()]
    return {"command": " ".join(words)} | {
        key: run[key] for key in ("recipe", "seed", "settings", "versions", "threads")
    }


def ship(data: Path, size: int, stages: list[int]) -> None:
    best = best_checkpoint(data, size, "ppo")
    checkpoint, policy = read_checkpoint(best), load_policy(best)
    run = json.loads((data / "stages" / str(size) / "ppo" / "run.json").read_text())
    games = GAMES_OF[run["recipe"]][size]
    outcomes = play_games(policy, policy.whole_game_rules(size), reporting_seeds(0, games), record=1)
    if outcomes.recorded[0].end_reason != "win":
        raise SystemExit(f"The policy of Stage {size} loses the game that the console would show first.")
    about = pretrained.Pretrained.model_validate(
        {"size": size, **how_it_was_made(run, stages), "score": report(outcomes)}
    )
    (folder := pretrained.FOLDER / about.id).mkdir(exist_ok=True)
    save_tensors((folder / pretrained.CHECKPOINT), without_resume_state(checkpoint))
    episode = checkpoint["counters"]["episode"]
    metadata = Metadata("ppo", "eval", episode, run["created_at_ms"])
    write_rollout(folder / pretrained.GAME, record(outcomes.recorded[0], metadata, 1, with_steps=False))
    records.write(folder / pretrained.ABOUT, about)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that one `train` command filled")
    parser.add_argument("--stages", type=int, nargs="+", default=list(GAMES), choices=GAMES, help="of it")
    parser.add_argument(
        "--only", type=int, nargs="+", choices=GAMES, help="the stages to ship; by default all"
    )
    options = parser.parse_args()
    for size in options.only or options.stages:
        ship(options.data, size, options.stages)


if __name__ == "__main__":
    main()
