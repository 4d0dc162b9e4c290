"""A plug-in's `update`, called until its games have played a round's steps."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from stages.formats.phase import NOT_FIGURES, MetricsLine
from training.algorithms.base import Algorithm, Setup
from training.algorithms.plugged.lab import Lab
from training.algorithms.plugged.state import restore, state_of
from training.algorithms.round_log import RoundLog, figure_name
from training.algorithms.timing import Pace, SpeedTrial
from training.policies.outside.parts import Bound, blaming
from training.registry import Part

MOST_IDLE_UPDATES = 10_000
OUR_FIGURES = {*MetricsLine.model_fields, *NOT_FIGURES, "algorithm", "seconds", "size"} - {"kl", "entropy"}
# Until a round has been timed, a step is taken to be played among so many, and learned from so often.
USUAL_GAMES, USUAL_BATCH, USUAL_REUSE = 32, 128, 4


class PluggedAlgorithm(Algorithm):
    def __init__(self, part: Part, setups: Sequence[Setup]) -> None:
        self._part, self._own, self._rounds_done = part, setups[-1], 0
        self.lab = lab = Lab(part, setups)
        self._counted = 0, 0.0  # the steps and rewards that a log has had. Some may precede the first update
        bound = Bound(part, self._own.settings.plug_ins, {setup.size: setup.teacher for setup in setups})
        for weights in lab.network.value_head.parameters():  # an inherited value was for another reward
            torch.nn.init.zeros_(weights)
        self._seed_the_globals()
        if part.is_sb3:
            from training.algorithms.plugged.sb3 import Sb3Method

            with blaming(part):
                self.method = Sb3Method(lab, **bound.keywords)
        else:
            self.method = bound(lab)
        self.learns_q_values = bool(getattr(self.method, "q_values", False))
        for size in sorted({*lab.sizes} - lab.asked_sizes) if len(lab.sizes) > 1 else ():
            raise part.fault(f"asks for no games on {size}×{size} as it is made: leave snake.more_sizes out")

    def _seed_the_globals(self) -> None:
        """Seeded from our generator, they need no saving."""
        seed = int(self._own.random.integers(2**32))
        for seeded in (random.seed, np.random.seed, torch.manual_seed):
            seeded(seed)

    def train_round(self, log: RoundLog) -> None:
        """One that a stop cut short is finished, and one that overshoots shortens the next."""
        lab, idle = self.lab, 0
        goal = max((self._rounds_done + 1) * lab.round_steps, lab.steps + 1)
        progress = log.next_part("training", goal - lab.steps)
        lab.stop_requested = log.stop_requested
        self._seed_the_globals()
        lab.network.train()
        played = 0
        while lab.steps < goal:
            progress.advance(played)
            played = self.update(log)
            idle = 0 if played else idle + 1
            if idle == MOST_IDLE_UPDATES:
                raise self._part.fault(f"played no step of the lab's games in {idle:,} updates")
        self._rounds_done += 1

    def update(self, log: RoundLog) -> int:
        """Returns the steps that it played."""
        lab = self.lab
        with blaming(self._part):
            log.record_update(self._figures(self.method.update()), 1)
        (steps, reward), self._counted = self._counted, (lab.steps, lab.reward)
        log.count_steps(lab.steps - steps, lab.reward - reward)
        log.count_samples(lab.steps - steps)
        return lab.steps - steps

    def _figures(self, given: object) -> dict[str, float]:
        if given is not None and not isinstance(given, Mapping):
            raise self._part.fault(f'must return a dictionary such as {{"loss": loss}}, not {given!r:.40}')
        figures = {}
        for key, value in (given or {}).items():
            name = figure_name(key)
            figures[name] = figure = float(torch.as_tensor(value).detach())
            if not name[:1].isalpha():
                raise self._part.fault(
                    f"reports {key!r}, but a figure's name must begin with a letter, A to Z"
                )
            if name in OUR_FIGURES:
                raise self._part.fault(f"reports {name!r}, which is the name of one of the lab's own figures")
            if not math.isfinite(figure):
                raise self._part.fault(f"reports that its {name} is {figure}")
        return figures

    def state_dict(self) -> dict[str, Any]:
        with blaming(self._part):
            own = state_of(self.method, but=self.lab.network)
        return {"steps": self.lab.steps, "rounds": self._rounds_done, "method": own}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.lab.steps, self._rounds_done = state["steps"], state["rounds"]
        self._counted = self.lab.steps, self.lab.reward
        try:
            restore(self.method, self.lab.network, state["method"])
        except Exception as error:
            raise self._part.fault(
                f"has changed too much to take up its saved state: {error!r:.200}"
            ) from error

    def pace(self, trial: SpeedTrial) -> Pace:
        rules = self._own.rules("auto")
        step = trial.acting(rules, USUAL_GAMES) + USUAL_REUSE * trial.training(rules, USUAL_BATCH)
        return Pace(self.lab.round_steps * step)
