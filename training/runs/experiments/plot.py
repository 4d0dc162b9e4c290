"""An experiment's curves as a picture."""

import io
import warnings
from typing import Any

from stages.errors import BadParameter
from stages.formats.experiments import ExperimentFolder
from stages.invocation import import_extra
from training.runs.experiments.curves import Axis, Figure, VariantCurve, variant_curves

KINDS = (".png", ".svg", ".pdf")
TITLES: dict[Figure, str] = {"coverage": "Coverage", "win_rate": "Win rate", "eval_steps": "Steps a game"}
AXES: dict[Axis, str] = {"episodes": "Episodes", "steps": "Game steps in training", "seconds": "Seconds"}
MOST_LABELS = 12


def plot(folder: ExperimentFolder, against: Axis, suffix: str) -> bytes:
    if suffix.lower() not in KINDS:
        raise BadParameter("bad_destination", f"A plot's file name ends in one of {', '.join(KINDS)}.")
    picture = import_extra("matplotlib.figure", "plot").Figure(figsize=(12, 4.2), layout="constrained")
    for axes, (figure, title) in zip(picture.subplots(1, len(TITLES)), TITLES.items(), strict=True):
        lines = [_draw(axes, curve) for curve in variant_curves(folder, figure, against)]
        axes.set(title=title, xlabel=AXES[against])
        axes.xaxis.set_major_formatter(import_extra("matplotlib.ticker", "plot").EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    labelled = lines[-MOST_LABELS:]
    legend = picture.legend(
        labelled, [it.get_label() for it in labelled], loc="outside lower center", ncols=4
    )
    heading = picture.suptitle(
        f"{folder.read().name}: the mean over seeds, in a band from the lowest to the highest"
    )
    for text in (heading, *legend.get_texts()):
        text.set_parse_math(False)  # a name may hold dollar signs
    content = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
        picture.savefig(content, format=suffix[1:].lower(), dpi=110)
    return content.getvalue()


def _draw(axes: Any, curve: VariantCurve) -> Any:
    (line,) = axes.plot(curve.x, curve.mean, marker=".", label=curve.label)
    axes.fill_between(curve.x, curve.low, curve.high, color=line.get_color(), alpha=0.2, linewidth=0)
    return line
