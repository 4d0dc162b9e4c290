"""Where a run's time goes: `uv run scripts/benchmarks/shares.py DATA train --stage 10 --recipe fast`.

It runs the real command, with a stopwatch round each kind of work.
"""

import os
import sys
import time

import django
from django.core.management import call_command

from scripts.benchmarks.commands import show
from snakeproj.config import use_project_settings


def main() -> None:
    os.environ["SNAKE_DATA_DIR"] = sys.argv[1]
    use_project_settings()
    django.setup()
    from scripts.benchmarks.stopwatch import Stopwatch, layers_share, shares  # torch comes after Django

    stopwatch = Stopwatch()
    stopwatch.watch_ppo()
    stopwatch.watch_evals_and_saves()
    began = time.perf_counter()
    call_command(*sys.argv[2:])
    stopwatch.run["all"] = time.perf_counter() - began
    show({"of": "the run"} | shares(stopwatch.run))
    for size, seconds in stopwatch.rounds.items():
        show({"of": f"PPO's rounds on {size}"} | shares(seconds))
        if "lookahead" in seconds:
            show({"of": f"compiled play on {size}", "network": round(layers_share(size), 3)})


if __name__ == "__main__":
    main()
