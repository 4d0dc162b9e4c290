"""What a class's contest gains from the other cores, on Linux: `uv run scripts/benchmarks/contest.py`."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import training
from scripts.benchmarks.commands import show

# Each circles until it starves, and thinks a little at every move.
BOTS = {
    "act": "def act(states):\n    sum(range(10_000 * len(states)))\n    return ['L'] * len(states)\n",
    "move": "def move(state):\n    sum(range(10_000))\n    return 'L'\n",
}


def seconds(folder: str, games: int, cores: set[int]) -> float:
    os.sched_setaffinity(0, cores)
    began = time.perf_counter()
    training.compare(folder, games=games)
    return round(time.perf_counter() - began, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=40)
    parser.add_argument("--games", type=int, default=20)
    asked, every_core = parser.parse_args(), os.sched_getaffinity(0)
    training.compare(["bot:random"] * 2, games=1)  # which compiles the game
    for kind, code in BOTS.items():
        with tempfile.TemporaryDirectory() as folder:
            for number in range(asked.entrants):
                Path(folder, f"bot{number}.py").write_text(code)
            alone, shared = (seconds(folder, asked.games, cores) for cores in ({min(every_core)}, every_core))
        show({"bots": kind, "cores": len(every_core), "seconds": shared, "gain": round(alone / shared, 2)})


if __name__ == "__main__":
    main()
