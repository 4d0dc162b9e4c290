"""How long after Ctrl-C in mid-round the weights are on disk: `uv run scripts/benchmarks/stopping.py`."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmarks.commands import launch, reach_last_phase, show

# The evals follow the save, so cutting them down changes nothing that is timed.
SHORT_EVALS = {"bc.eval_max_steps": 1, "ppo.eval_max_steps": 1, "snake.ranking_games": 0}
# So that `standard` reaches a whole update, with the optimizer's state to save, in seconds.
SHORT_ROUNDS = {
    "ppo.rollout_steps": 16,
    "ppo.value_warmup_steps": 0,
    "ppo.freeze_policy_rounds": 0,
    "ppo.epochs": 1,
}


def wait_until(condition: Callable[[], bool], child: subprocess.Popen[bytes]) -> None:
    while not condition():
        if child.poll() is not None and not condition():
            sys.exit("`train` ended early.")
        time.sleep(0.01)


def stop_during_update(data: Path, recipe: str, size: int, phase: str) -> None:
    runtime, latest = (
        data / f".run/{size}-{phase}-runtime.json",
        data / f"stages/{size}/{phase}/checkpoints/latest",
    )
    is_shortened = (recipe, phase) == ("standard", "ppo")
    settings = SHORT_EVALS | (SHORT_ROUNDS if is_shortened else {})
    with launch(data, f"train --stage {size} --recipe {recipe} --phase {phase}", settings) as child:
        wait_until((latest / f"{int(is_shortened):09}.pt").exists, child)
        time.sleep(1)
        wait_until(lambda: json.loads(runtime.read_text())["activity"] == "training", child)
        before, began = set(latest.glob("*.pt")), time.perf_counter()
        child.send_signal(signal.SIGINT)
        wait_until(lambda: set(latest.glob("*.pt")) != before, child)
        show(
            {
                "recipe": recipe,
                "stage": size,
                "phase": phase,
                "seconds": round(time.perf_counter() - began, 2),
            }
        )
        child.communicate()


def main() -> None:
    for recipe in ("fast", "standard"):
        with TemporaryDirectory() as data:
            for phase in ("bc", "ppo"):
                stop_during_update(Path(data), recipe, 10, phase)
    with TemporaryDirectory() as data:
        reach_last_phase(Path(data))
        stop_during_update(Path(data), "standard", 30, "ppo")


if __name__ == "__main__":
    main()
