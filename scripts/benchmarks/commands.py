"""Running the product's own commands for a benchmark, in a data folder that is thrown away."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MANAGE = Path(__file__).parents[2] / "manage.py"
PEAK_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Finished:
    output: Any
    seconds: float
    cpu_seconds: float
    peak_gigabytes: float

    def costs(self) -> dict[str, float]:
        return {
            "seconds": round(self.seconds, 1),
            "cpu_seconds": round(self.cpu_seconds, 1),
            "peak_gigabytes": round(self.peak_gigabytes, 2),
        }


def launch(data: Path, command: str, settings: Mapping[str, object] | None = None) -> subprocess.Popen[bytes]:
    flags = [f"--set={key}={value}" for key, value in (settings or {}).items()]
    arguments = [sys.executable, str(MANAGE), *command.split(), *flags, "--json"]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, env=os.environ | {"SNAKE_DATA_DIR": str(data)})


def manage(data: Path, command: str, settings: Mapping[str, object] | None = None) -> Finished:
    began = time.perf_counter()
    with launch(data, command, settings) as child:
        output = child.stdout.read() if child.stdout else b""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"`{command}` failed.")
    peak = usage.ru_maxrss * PEAK_MEMORY_UNIT / 1e9
    return Finished(json.loads(output), time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak)


def reach_last_phase(data: Path) -> None:
    """Take `standard` to the start of Stage 30's PPO, with no training."""
    no_evals = {"bc.eval_max_steps": 1, "ppo.eval_max_steps": 1, "snake.ranking_games": 0}
    manage(data, "train --stage 10,20,30 --recipe standard --rounds 0", no_evals)
    manage(data, "stage reset 30 --yes")


def metrics(data: Path, size: int, phase: str, of: str = "episodes") -> list[dict[str, Any]]:
    lines = (data / "stages" / str(size) / phase / "metrics" / f"{of}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def minutes_of(data: Path, size: int) -> float:
    """From the start of the stage's BC to the last eval of its PPO."""
    began = json.loads((data / "stages" / str(size) / "bc" / "run.json").read_text())["created_at_ms"]
    return round((metrics(data, size, "ppo", "evals")[-1]["created_at_ms"] - began) / 60_000, 1)


def best_checkpoint(data: Path, size: int, phase: str) -> Path:
    return next((data / "stages" / str(size) / phase / "checkpoints" / "best").glob("*.pt"))


def show(figures: Mapping[str, Any]) -> None:
    print(json.dumps(figures), flush=True)
