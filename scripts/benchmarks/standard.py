"""What the `standard` recipe costs: `uv run scripts/benchmarks/standard.py memory|first-eval|bc`."""

import argparse
import tempfile
from pathlib import Path

import torch

from rollouts.game.terms import RIGHT
from scripts.benchmarks.commands import best_checkpoint, manage, metrics, reach_last_phase, show
from training.policies.checkpoints import read_checkpoint, save_tensors

FULL_BATCH = 2048

# The batch sizes stay as they are. All else shrinks to what one optimizer step needs.
ONE_STEP = {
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
            run = manage(data, f"train --stage {size} --phase {phase} --rounds 1", ONE_STEP)
            manage(data, f"stage complete {size}")
            show(
                {"stage": size, "phase": phase, "samples": metrics(data, size, phase)[-1]["step_count"]}
                | run.costs()
            )


def first_eval(data: Path) -> None:
    """The time from the command to Stage 30's first PPO eval, for a policy that circles until the cap."""
    reach_last_phase(data)
    _make_circle(best_checkpoint(data, 30, "bc"))
    run = manage(data, "train --stage 30 --phase ppo --rounds 0")
    show({"steps_a_game": run.output["phases"][0]["best"]["step_count"]} | run.costs())


def _make_circle(path: Path) -> None:
    checkpoint = read_checkpoint(path)
    checkpoint["weights"]["policy_head.bias"] = 1000.0 * torch.eye(3)[RIGHT]
    save_tensors(path, checkpoint)


def behaviour_cloning(data: Path, minutes: float, games: int) -> None:
    """How far BC gets on 10×10 in a given time."""
    run = manage(data, f"train --stage 10 --phase bc --minutes {minutes} --rounds 100000")
    lines = metrics(data, 10, "bc")
    show({"passes": len(lines), "samples": sum(line.get("step_count", 0) for line in lines)} | run.costs())
    for line in lines:
        show(
            {
                key: line[key]
                for key in ("episode", "bc_loss", "accuracy", "coverage", "partial")
                if key in line
            }
        )
    show(manage(data, f"evaluate 10/bc/best --games {games}").output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["memory", "first-eval", "bc"])
    parser.add_argument("--minutes", type=float, default=20, help="of BC")
    parser.add_argument("--games", type=int, default=100, help="that score BC's best checkpoint")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.part == "bc":
            behaviour_cloning(Path(folder), options.minutes, options.games)
        else:
            {"memory": memory, "first-eval": first_eval}[options.part](Path(folder))


if __name__ == "__main__":
    main()
