"""Draw the evals of 10×10 runs of `standard`: `uv run scripts/benchmarks/coverage_curve.py DATA…`."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scripts.benchmarks.commands import metrics

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "standard-curve.png"
GATE = 0.7


class Curve(NamedTuple):
    phase: str
    settings: dict[str, Any]
    coverages: list[float]


def curves_of(data: Path) -> Iterator[Curve]:
    for path in sorted(data.glob("stages/10/*/run.json")):
        phase, settings = path.parent.name, json.loads(path.read_text())["settings"]
        yield Curve(phase, settings, [one["coverage"] for one in metrics(data, 10, phase, "evals")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    curves = [curve for data in parser.parse_args().data for curve in curves_of(data)]
    shape = curves[0].settings["vit"]
    sizes = ", ".join(f"{name} {shape[name]}" for name in ("channels", "width", "layers", "heads"))
    picture = Figure(figsize=(10, 3.4), layout="constrained")
    picture.suptitle(f"standard's loop on 10×10, with the network's sizes set: {sizes}")
    widths = [len(curve.coverages) + 4 for curve in curves]
    panels = picture.subplots(1, len(curves), sharey=True, width_ratios=widths, squeeze=False)[0]
    for axes, (phase, settings, coverages) in zip(panels, curves, strict=True):
        axes.plot(coverages, "o-", markersize=4)
        axes.axhline(GATE, color="grey", linestyle="--")
        falling = ", falling rate" if settings[phase]["final_lr_share"] < 1 else ""
        axes.set(xlabel=f"{phase.upper()} rounds{falling}", ylabel="Mean coverage of 5 games", ylim=(0, 1.05))
        axes.xaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True))
        axes.label_outer()
        axes.grid(alpha=0.3)
    picture.savefig(PICTURE, dpi=100)


if __name__ == "__main__":
    main()
