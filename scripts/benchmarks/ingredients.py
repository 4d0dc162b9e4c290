"""What each ingredient of `fast` is worth: `uv run scripts/benchmarks/ingredients.py FOLDER`.

Each arm changes one thing, with the same seed. It runs on one thread and is timed in CPU
seconds, which a busy machine changes little. What FOLDER already holds is not trained again.
"""

import argparse
import json
import time
from dataclasses import dataclass, field
from pathlib import Path

import torch

from scripts.benchmarks.commands import show
from scripts.benchmarks.fast import GAMES
from stages.terms import PhaseName
from training import load_policy
from training.algorithms.contracts import RunSpec
from training.algorithms.opening import open_learner
from training.evaluation.scoring import evaluate_policy
from training.monitoring import Unwatched
from training.policies.checkpoints import save_tensors
from training.settings.recipes import resolve
from training.settings.schema import Overrides


@dataclass(frozen=True)
class Arm:
    size: int
    phase: PhaseName
    parent: str | None
    settings: Overrides = field(default_factory=dict)


UNGUIDED_ROUND = {"ppo.guided": False, "ppo.gamma": 0.99, "ppo.budget_rounds": 1}
BRIEF = {"bc.budget_rounds": 1, "bc.episodes_per_train": 8, "ppo.budget_rounds": 1}
ARMS = {
    "10-bc": Arm(10, "bc", None),
    "10-ppo": Arm(10, "ppo", "10-bc"),
    "20-bc": Arm(20, "bc", "10-ppo"),
    "20-bc-from-nothing": Arm(20, "bc", None),
    "20-bc-brief": Arm(20, "bc", "10-ppo", BRIEF),
    "20-bc-brief-from-nothing": Arm(20, "bc", None, BRIEF),
    "20-ppo-from-nothing": Arm(20, "ppo", "20-bc-from-nothing"),
    "20-ppo-brief": Arm(20, "ppo", "20-bc-brief", BRIEF),
    "20-ppo-brief-from-nothing": Arm(20, "ppo", "20-bc-brief-from-nothing", BRIEF),
    "30-bc-from-nothing": Arm(30, "bc", None),
    "30-ppo-from-nothing": Arm(30, "ppo", "30-bc-from-nothing"),
    "10-bc-cycle-teacher": Arm(10, "bc", None, {"snake.teacher": "cycle"}),
    "10-bc-teacher-drives": Arm(10, "bc", None, {"bc.teacher_drives_share": 1.0}),
    "10-bc-no-safety-term": Arm(10, "bc", None, {"bc.safety_weight": 0.0}),
    "10-ppo-no-safety-term": Arm(10, "ppo", "10-bc", {"ppo.safety_weight": 0.0}),
    "20-ppo-unguided": Arm(20, "ppo", "20-bc", UNGUIDED_ROUND),
}


def train(arm: Arm, seed: int, parent: Path | None, best: Path) -> None:
    """Keep the checkpoint that a run would, leaving out the weights that the arm started with."""
    learner = open_learner(RunSpec(arm.size, arm.phase, seed, resolve("fast", arm.settings)), parent=parent)
    best_rank = (0.0, 0)
    for _ in range(learner.budget_rounds):
        list(learner.train_round(Unwatched()))
        summary = learner.evaluate(Unwatched()).summary
        if (rank := (summary.coverage, -summary.steps)) >= best_rank:
            best_rank = rank
            save_tensors(best, learner.snapshot())


def measure(name: str, folder: Path, seed: int) -> Path:
    """Train the arm and its ancestors, as far as that is still to do, and return its best checkpoint."""
    arm, best, figures = ARMS[name], folder / f"{name}.pt", folder / f"{name}.json"
    if not figures.exists():
        parent = measure(arm.parent, folder, seed) if arm.parent else None
        began = time.process_time()
        train(arm, seed, parent, best)
        cost = {"arm": name, "cpu_seconds": round(time.process_time() - began)}
        figures.write_text(
            json.dumps(cost | evaluate_policy(load_policy(best), arm.size, GAMES[arm.size], seed))
        )
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--arms", nargs="+", default=list(ARMS), choices=ARMS)
    parser.add_argument("--seed", type=int, default=0, help="of training, and of the games that score")
    options = parser.parse_args()
    torch.set_num_threads(1)
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.arms:
        show(json.loads(measure(name, options.folder, options.seed).with_suffix(".json").read_text()))


if __name__ == "__main__":
    main()
