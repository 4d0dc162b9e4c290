"""Draw the 10×10 learning curves of the runs that `fast.py --keep FOLDER` kept: `curves.py FOLDER`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scripts.benchmarks.commands import metrics

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "curves.png"
BEST_PLANNER = 1032
MOSTLY_WON = 0.99  # below this, the mean steps are those of short, lost games


def evals_of(data: Path) -> Iterator[dict[str, Any]]:
    before = 0
    for phase in ("bc", "ppo"):
        played = {0: 0} | {line["episode"]: line["env_steps"] for line in metrics(data, 10, phase)}
        for one in metrics(data, 10, phase, "evals"):
            millions = (before + played[one["episode"]]) / 1e6
            yield one | {"phase": phase, "millions": millions, "won": one["wins"] / one["games"]}
        before += max(played.values())


def draw(axes: Axes, evals: list[dict[str, Any]], figure: str, label: str) -> None:
    (line,) = axes.plot([one["millions"] for one in evals], [one[figure] for one in evals], label=label)
    for one in evals:
        filling = "white" if one["phase"] == "bc" else line.get_color()
        axes.plot(one["millions"], one[figure], "o", color=line.get_color(), markerfacecolor=filling)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    picture = Figure(figsize=(10, 3.6), layout="constrained")
    wins, steps = picture.subplots(1, 2, sharex=True)
    for data in sorted(parser.parse_args().folder.glob("seed-*")):
        evals, label = list(evals_of(data)), data.name.replace("-", " ")
        draw(wins, evals, "won", label)
        draw(steps, [one for one in evals if one["won"] >= MOSTLY_WON], "step_count", label)
    steps.axhline(BEST_PLANNER, color="grey", linestyle="--", label="best public planner")
    for axes, title in ((wins, "Share of games won"), (steps, "Steps a game, once 99% are won")):
        axes.set(title=title, xlabel="Millions of steps played in training (hollow: BC, solid: PPO)")
        axes.grid(alpha=0.3)
        axes.legend()
    picture.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
