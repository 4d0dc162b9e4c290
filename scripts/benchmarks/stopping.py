"""How long after Ctrl-C in the middle of a round the weights are on disk, at each recipe's own settings.

uv run scripts/benchmarks/stopping.py
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

MANAGE = Path(__file__).parents[2] / "manage.py"
MOMENTS = (("bc", "training"), ("ppo", "warming_up"))
# Only the evals, which follow the save, are cut down.
SHORT_EVALS = {"BC_EVAL_MAX_STEPS": "5", "PPO_EVAL_MAX_STEPS": "5", "SNAKE_RANKING_GAMES": "0"}


def wait_until(condition: Callable[[], bool], child: subprocess.Popen[bytes]) -> None:
    while not condition():
        if child.poll() is not None and not condition():
            sys.exit("`train` ended early.")
        time.sleep(0.01)


def seconds_to_save(data: Path, recipe: str, phase: str, activity: str) -> float:
    runtime, latest = data / f".run/10-{phase}-runtime.json", data / f"stages/10/{phase}/checkpoints/latest"
    command = [sys.executable, str(MANAGE), "train", "--stage=10", f"--recipe={recipe}", f"--phase={phase}"]
    environment = os.environ | SHORT_EVALS | {"SNAKE_DATA_DIR": str(data)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as child:
        wait_until(
            lambda: runtime.exists() and json.loads(runtime.read_text())["activity"] == activity, child
        )
        wait_until((latest / "000000000.pt").exists, child)
        before, began = set(latest.glob("*.pt")), time.perf_counter()
        child.send_signal(signal.SIGINT)
        wait_until(lambda: set(latest.glob("*.pt")) != before, child)
        return round(time.perf_counter() - began, 2)


def main() -> None:
    for recipe in ("fast", "standard"):
        with TemporaryDirectory() as data:
            figures = {phase: seconds_to_save(Path(data), recipe, phase, doing) for phase, doing in MOMENTS}
        print(json.dumps({"recipe": recipe, "seconds_to_save": figures}), flush=True)


if __name__ == "__main__":
    main()
