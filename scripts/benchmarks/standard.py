"""What `standard` costs and learns: `uv run scripts/benchmarks/standard.py memory|first-eval|narrow`."""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from rollouts.game.terms import RIGHT
from scripts.benchmarks.commands import (
    best_checkpoint,
    launch,
    manage,
    metrics,
    minutes_of,
    reach_last_phase,
    show,
)
from training import load_policy
from training.evaluation.contest import pair_up
from training.evaluation.intervals import CONFIDENCE
from training.evaluation.scoring import play_unseen_games, report
from training.policies.checkpoints import read_checkpoint, save_tensors

FULL_BATCH = 2048
NARROW = {"vit.channels": 16, "vit.width": 64, "vit.layers": 2, "vit.heads": 4}
GAMES = 200

# The batch sizes stay as they are. All else shrinks to what one optimizer step needs.
ONE_STEP = {
    "snake.ranking_games": 0,
    "bc.student_samples": 0,
    "bc.episodes_per_train": 1,
    "bc.train_rollout_count": 2,
    "bc.samples_per_game": FULL_BATCH // 2,
    "bc.eval_max_steps": 8,
    "ppo.rollout_steps": FULL_BATCH,
    "ppo.epochs": 1,
    "ppo.freeze_policy_rounds": 0,
    "ppo.value_warmup_steps": 8,
    "ppo.eval_max_steps": 8,
}


def memory(data: Path) -> None:
    """The peak memory of one full-size optimizer step of each phase, on each stage."""
    for size in (10, 20, 30):
        for phase in ("bc", "ppo"):
            run = manage(data, f"train --stage {size} --phase {phase} --recipe standard --rounds 1", ONE_STEP)
            manage(data, f"stage complete {size}")
            show(
                {"stage": size, "phase": phase, "samples": metrics(data, size, phase)[-1]["step_count"]}
                | run.costs()
            )


def first_eval(data: Path) -> None:
    """The time from the command to Stage 30's first PPO eval, for a policy that circles until the cap."""
    reach_last_phase(data)
    _make_circle(best_checkpoint(data, 30, "bc"))
    began = time.perf_counter()
    with launch(data, "train --stage 30 --phase ppo --rounds 0") as child:
        index = data / "stages/30/ppo/evals/index.json"
        while not (games := index.exists() and json.loads(index.read_text())["latest"]):
            if child.poll() is not None:
                sys.exit("The command ended with no eval.")
            time.sleep(0.2)
        show({"steps_a_game": games[0]["steps"], "seconds": round(time.perf_counter() - began, 1)})
        child.kill()  # its score is hours off on a CPU


def _make_circle(path: Path) -> None:
    checkpoint = read_checkpoint(path)
    checkpoint["weights"]["policy_head.bias"] = 1000.0 * torch.eye(3)[RIGHT]
    save_tensors(path, checkpoint)


def narrow(data: Path, seed: int) -> None:
    """Train the narrow network on 10×10. PPO's last checkpoint is set against its start, game by game."""
    show(manage(data, f"train --stage 10 --recipe standard --seed {seed}", NARROW).costs())
    last = max((data / "stages/10/ppo/checkpoints/latest").glob("*.pt"))
    paths = {"bc/best": best_checkpoint(data, 10, "bc"), "ppo/latest": last}
    outcomes = [play_unseen_games(load_policy(path), 10, GAMES, seed=0) for path in paths.values()]
    for name, played in zip(paths, outcomes, strict=True):
        show({"policy": name} | vars(report(played)))
    show(
        {
            "minutes": minutes_of(data, 10),
            "coverage_gained": vars(pair_up(outcomes, 1, 0, CONFIDENCE).coverage),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["memory", "first-eval", "narrow"])
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--data", type=Path, help="a data folder to keep. What it has trained is only scored")
    options = parser.parse_args()
    parts: dict[str, Callable[[Path], None]] = {
        "memory": memory,
        "first-eval": first_eval,
        "narrow": partial(narrow, seed=options.seed),
    }
    with tempfile.TemporaryDirectory() as folder:
        parts[options.part](options.data or Path(folder))


if __name__ == "__main__":
    main()
