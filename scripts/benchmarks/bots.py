"""What the lab costs a bot, on Linux: `uv run scripts/benchmarks/bots.py`. It needs a C compiler.

A trivial bot circles until it starves, so all the CPU time is the lab's, in our process or in the bot's.
A busy bot shows what the other cores gain, and one that runs into the wall what a game costs.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import training
from scripts.benchmarks.commands import show
from training.evaluation.scoring import play_unseen_games

SIZE, TARGET_MICROSECONDS = 10, 200
PYTHON = "def move(state):\n    sum(range({work}))\n    return '{move}'\n"
C = """#include <stdio.h>
int main(void) {{
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {{
        for (volatile int turn = 0; turn < 10 * {work}; turn++);
        puts("{move}");
        fflush(stdout);
    }}
}}
"""


def bots_in(folder: Path, work: int = 0, move: str = "L") -> dict[str, str]:
    folder.mkdir()
    (folder / "bot.py").write_text(PYTHON.format(work=work, move=move))
    (folder / "bot.c").write_text(C.format(work=work, move=move))
    subprocess.run(["cc", "bot.c", "-o", "bot"], cwd=folder, check=True)
    return {"python": str(folder / "bot.py"), "program": f"cmd:{folder}/bot"}


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def microseconds(bot: str, games: int, for_a_game: bool = False) -> dict[str, float]:
    """For a move or a game, with the start of the bot's processes."""
    policy = training.load_policy(bot)
    began, began_cpu = time.perf_counter(), cpu_seconds()
    with closing(policy):
        moves = int(play_unseen_games(policy, SIZE, games, 0).steps.sum())
    spent = {"wall": time.perf_counter() - began, "cpu": cpu_seconds() - began_cpu}
    return {
        name: round(1e6 * seconds / (games if for_a_game else moves), 1) for name, seconds in spent.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    games, every_core = parser.parse_args().games, os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as folder:
        trivial, busy = bots_in(Path(folder, "trivial")), bots_in(Path(folder, "busy"), 50_000)
        microseconds(trivial["program"], 1)  # which compiles the game
        for kind, bot in bots_in(Path(folder, "brief"), move="S").items():
            show({"bot": kind, "microseconds_a_game": microseconds(bot, games, for_a_game=True)})
        for kind in trivial:
            walls = []
            for allowed in (every_core, {min(every_core)}):
                os.sched_setaffinity(0, allowed)
                cost = microseconds(trivial[kind], games)
                show(
                    {"bot": kind, "cores": len(allowed), "microseconds": cost, "target": TARGET_MICROSECONDS}
                )
                walls.append(microseconds(busy[kind], max(games // 5, 2))["wall"])
            show({"bot": f"busy {kind}", "gain_from_the_cores": round(walls[1] / walls[0], 2)})


if __name__ == "__main__":
    main()
