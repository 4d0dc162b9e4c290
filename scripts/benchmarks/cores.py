"""What the other cores gain, on Linux: `uv run scripts/benchmarks/cores.py --recipe vision`."""

import argparse
import os
import tempfile
from pathlib import Path

from scripts.benchmarks.commands import manage, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default="fast")
    parser.add_argument("--stage", default="10,20,30")
    parser.add_argument("--keep", type=Path, help="where to leave the two data folders")
    options = parser.parse_args()
    command = f"train --stage {options.stage} --recipe {options.recipe}"
    every_core, seconds = os.sched_getaffinity(0), []
    with tempfile.TemporaryDirectory() as folder:
        manage(Path(folder) / "compiling", f"train --stage 4 --recipe {options.recipe} --rounds 0")
        for allowed in (every_core, {min(every_core)}):
            os.sched_setaffinity(0, allowed)  # which the command inherits
            finished = manage((options.keep or Path(folder)) / str(len(allowed)), command)
            show({"command": command, "cores": len(allowed)} | finished.costs())
            seconds.append(finished.seconds)
    show({"ratio": round(seconds[1] / seconds[0], 2)})


if __name__ == "__main__":
    main()
