"""The best policy so far, and the comparison on held-out games by which another takes its place."""

import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from stages.formats.rl_loop import Measure
from training.algorithms.rl_loop.envs.base import Floats
from training.evaluation.intervals import mean_interval
from training.policies.checkpoints import copy_to_cpu


class HeldOut(NamedTuple):
    """How a policy did in each held-out game. The progress is empty where only the score ranks."""

    scores: Floats  # 1 for a success, plus half the attainment, so that no failure outscores a success
    progress: dict[Measure, Floats]  # in the order in which they break a tie


@dataclass(frozen=True)
class Verdict:
    games: int
    wins: int
    best_wins: int
    difference_interval: list[float]  # 95%, of the mean paired difference in score
    replaces: bool
    decided_by: Measure | None = None  # the first measure in which the two differ beyond doubt
    progress_intervals: dict[Measure, list[float]] = field(default_factory=dict)


def compare(challenger: HeldOut, best: HeldOut) -> Verdict:
    gaps: dict[Measure, Floats] = {"score": challenger.scores - best.scores}
    for name, values in best.progress.items():
        gaps[name] = challenger.progress[name] - values
    if "cells" in gaps:  # in a game that was won, more cells are only a detour
        gaps["cells"] *= (challenger.scores < 1) & (best.scores < 1)
    intervals = {name: interval for name, gap in gaps.items() if (interval := mean_interval(gap))}
    decider = next((name for name, (low, high) in intervals.items() if low > 0 or high < 0), None)
    wins, best_wins = int((challenger.scores >= 1).sum()), int((best.scores >= 1).sum())
    replaces = decider is not None and intervals[decider][0] > 0 and wins >= best_wins
    return Verdict(len(best.scores), wins, best_wins, intervals.pop("score"), replaces, decider, intervals)


class Best:
    def __init__(self, network: nn.Module) -> None:
        self.network = copy.deepcopy(network).eval()
        self.episode = 0
        self.held_out = HeldOut(np.zeros(0), {})  # empty until they have been played

    @property
    def scores(self) -> Floats:
        return self.held_out.scores

    @property
    def success_rate(self) -> float | None:
        return float((self.scores >= 1).mean()) if len(self.scores) else None

    def challenge(self, network: nn.Module, held_out: HeldOut, episode: int) -> Verdict:
        verdict = compare(held_out, self.held_out)
        if verdict.replaces:
            self.network.load_state_dict(network.state_dict())
            self.episode, self.held_out = episode, held_out
        return verdict

    def snapshot(self) -> dict[str, Any]:
        return {
            "weights": copy_to_cpu(self.network.state_dict()),
            "episode": self.episode,
            "scores": torch.from_numpy(self.scores),
            "progress": {name: torch.from_numpy(values) for name, values in self.held_out.progress.items()},
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["weights"])
        progress = {name: values.numpy() for name, values in state["progress"].items()}
        self.episode, self.held_out = state["episode"], HeldOut(state["scores"].numpy(), progress)
