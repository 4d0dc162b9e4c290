"""Draw the evals of a 10×10 run of `standard`: `uv run scripts/benchmarks/coverage_curve.py DATA`."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

from scripts.benchmarks.commands import metrics

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "standard-curve.png"
GATE = 0.7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    shape = json.loads((data / "stages/10/bc/run.json").read_text())["settings"]["vit"]
    sizes = ", ".join(f"{name} {shape[name]}" for name in ("channels", "width", "layers", "heads"))
    picture = Figure(figsize=(10, 3.4), layout="constrained")
    picture.suptitle(f"standard's loop and numbers on 10×10, with {sizes}")
    for axes, phase in zip(
        picture.subplots(1, 2, sharey=True, width_ratios=[3, 1]), ("bc", "ppo"), strict=True
    ):
        axes.plot([one["coverage"] for one in metrics(data, 10, phase, "evals")], "o-", markersize=4)
        axes.axhline(GATE, color="grey", linestyle="--")
        axes.set(xlabel=f"{phase.upper()} rounds", ylabel="Mean coverage of 5 games", ylim=(0, 1.05))
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.label_outer()
        axes.grid(alpha=0.3)
    picture.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
