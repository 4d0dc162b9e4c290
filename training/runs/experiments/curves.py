"""The evals of each trial from its first phase to its last, and each variant's mean over its seeds."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from stages.formats.checkpoints import all_scores
from stages.formats.experiments import ExperimentFolder, Trial
from stages.storage.records import Fields
from training.runs.phase.history import thin

Figure = Literal["win_rate", "coverage", "eval_steps", "eval_reward"]
Axis = Literal["episodes", "steps", "seconds"]
MOST_POINTS = 120


class Point(NamedTuple):
    size: int
    episodes: int
    steps: int
    seconds: float
    win_rate: float
    coverage: float
    eval_steps: int
    eval_reward: float
    phase: str  # its place


def trial_curve(folder: ExperimentFolder, trial: Trial) -> list[Point]:
    """Episodes, steps and seconds count on from phase to phase. A shared phase counts in each trial."""
    points: list[Point] = []
    for phase in folder.phases_of(trial):
        episodes, steps, seconds = points[-1][1:4] if points else (0, 0, 0.0)
        if not (evals := all_scores(phase.eval_history)):
            break
        points += [
            Point(
                phase.size,
                int(episodes) + one.episode,
                int(steps) + (one.env_steps or 0),
                seconds + (one.seconds or 0.0),
                (one.wins or 0) / (one.games or 1),
                one.coverage,
                one.step_count,
                one.reward_total or 0.0,
                phase.place,
            )
            for one in evals
        ]
    return points


class SeedCurve(Fields):
    seed: int
    x: list[float]
    values: list[float]


class VariantCurve(Fields):
    variant: int
    label: str
    seeds: list[SeedCurve]
    x: list[float] = Field(description="As far as the seeds that make the mean all reach.")
    mean: list[float]
    low: list[float] = Field(description="The lowest seed.")
    high: list[float]


def variant_curves(folder: ExperimentFolder, figure: Figure, against: Axis) -> list[VariantCurve]:
    experiment = folder.read()
    by_variant: dict[int, list[SeedCurve]] = {}
    for trial in experiment.trials:
        if points := trial_curve(folder, trial):
            x, values = (
                np.array([getattr(one, name) for one in points], float) for name in (against, figure)
            )
            kept = thin(values, MOST_POINTS)
            curve = SeedCurve(seed=trial.seed, x=x[kept].tolist(), values=values[kept].tolist())
            by_variant.setdefault(trial.variant, []).append(curve)
    return [_banded(it, experiment.variants[it - 1].label, by_variant[it]) for it in sorted(by_variant)]


def _banded(number: int, label: str, seeds: list[SeedCurve]) -> VariantCurve:
    """A seed that has only begun would cut the mean short, so it joins once it is past halfway."""
    furthest = max(seed.x[-1] for seed in seeds)
    counted = [seed for seed in seeds if 2 * seed.x[-1] >= furthest]
    x = min(counted, key=lambda seed: seed.x[-1]).x
    is_aligned = all(seed.x[: len(x)] == x for seed in counted)  # then a phase's first eval keeps its jump
    values = np.array(
        [it.values[: len(x)] if is_aligned else np.interp(x, it.x, it.values) for it in counted]
    )
    mean, low, high = (summary(values, axis=0).tolist() for summary in (np.mean, np.min, np.max))
    return VariantCurve(variant=number, label=label, seeds=seeds, x=x, mean=mean, low=low, high=high)
