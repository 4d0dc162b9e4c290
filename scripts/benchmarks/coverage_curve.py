"""Draw the scores of 10×10 runs of `standard`: `uv run scripts/benchmarks/coverage_curve.py DATA…`."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scripts.benchmarks.commands import metrics

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "standard-curve.png"
GATE = 0.7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    folders = parser.parse_args().data
    runs = [json.loads((data / "stages/10/bc/run.json").read_text()) for data in folders]
    shape = runs[0]["settings"]["vit"]
    sizes = ", ".join(f"{name} {shape[name]}" for name in ("channels", "width", "layers", "heads"))
    picture = Figure(figsize=(10, 3.4), layout="constrained")
    picture.suptitle(f"standard on 10×10, with the network's sizes set: {sizes}")
    panels = picture.subplots(1, 2, sharey=True, width_ratios=[3, 1])
    for axes, phase in zip(panels, ("bc", "ppo"), strict=True):
        for data, run in zip(folders, runs, strict=True):
            evals = metrics(data, 10, phase, "evals")
            episodes, coverages = ([score[name] for score in evals] for name in ("episode", "coverage"))
            axes.plot(episodes, coverages, "o-", markersize=4, label=f"seed {run['seed']}")
        axes.axhline(GATE, color="grey", linestyle="--")
        axes.set(xlabel=f"{phase.upper()} episode", ylabel="Mean coverage", ylim=(0, 1.05))
        axes.xaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True))
        axes.label_outer()
        axes.grid(alpha=0.3)
    panels[0].legend(loc="lower right")
    picture.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
