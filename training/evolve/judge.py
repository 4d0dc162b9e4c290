"""Keeps the best policy, and lets another replace it only by winning on held-out games."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from training.evolve.reward import Results
from training.evolve.worlds.base import Floats
from training.learners.statistics import mean_interval
from training.policies.checkpoints import copy_to_cpu


def scores(results: Results) -> Floats:
    """A success is worth 1. Half the attainment is added, so that no failure outscores a success."""
    return results.succeeded + results.attainment / 2


@dataclass(frozen=True)
class Verdict:
    games: int
    wins: int
    best_wins: int
    difference_interval: tuple[float, float]  # 95%, of the mean paired difference in score
    replaces: bool


def compare(challenger: Floats, best: Floats) -> Verdict:
    interval = mean_interval(challenger - best)
    assert interval is not None
    wins, best_wins = int((challenger >= 1).sum()), int((best >= 1).sum())
    return Verdict(len(best), wins, best_wins, interval, interval[0] > 0 and wins >= best_wins)


class Best:
    def __init__(self, network: nn.Module) -> None:
        self.network = copy.deepcopy(network).eval()
        self.episode = 0
        self.scores: Floats = np.zeros(0)  # on the held-out games, once they have been played

    @property
    def success_rate(self) -> float | None:
        return float((self.scores >= 1).mean()) if len(self.scores) else None

    def challenge(self, network: nn.Module, held_out: Results, episode: int) -> Verdict:
        verdict = compare(scores(held_out), self.scores)
        if verdict.replaces:
            self.network.load_state_dict(network.state_dict())
            self.episode, self.scores = episode, scores(held_out)
        return verdict

    def snapshot(self) -> dict[str, Any]:
        weights = copy_to_cpu(self.network.state_dict())
        return {"weights": weights, "episode": self.episode, "scores": torch.from_numpy(self.scores)}

    def restore(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["weights"])
        self.episode, self.scores = state["episode"], state["scores"].numpy()
