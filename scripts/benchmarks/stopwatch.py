"""Timers round each kind of work in a real run."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from torch import Tensor

from rollouts.game.boards import Boards
from rollouts.game.teachers.open_streets import StreetsTeacher
from rollouts.game.teachers.tree import TreeTeacher
from rollouts.game.terms import Rules, auto_step_cap
from rollouts.game.views.ahead import AHEAD
from rollouts.game.views.base import View
from training import pretrained
from training.algorithms import rewards
from training.algorithms.losses.lookahead import LookaheadLoss
from training.algorithms.optimization import Optimizer
from training.algorithms.ppo import games
from training.algorithms.ppo.actor_critic import ActorCritic
from training.algorithms.ppo.algorithm import Ppo
from training.algorithms.sampling.starts import play_teacher_games, staggered_starts
from training.kernels.perceptron import play_segment
from training.learner import evals
from training.learner.learner import Learner
from training.monitoring import Unwatched
from training.policies import critic
from training.policies.network_policy import NetworkPolicy
from training.policies.players import perceptron_of
from training.runs.phase.recorder import Recorder

Seconds = defaultdict[str, float]

EVAL_PARTS = ("play_games", "failed_openings")
FORWARD_PASSES = ("logits_and_values", "values_sparing_the_policy", "logits_of")
ROUND_PARTS: dict[str, list[tuple[object, str]]] = {
    "network": [(ActorCritic, name) for name in FORWARD_PASSES],
    "lookahead": [(LookaheadLoss, "begin_cycle"), (LookaheadLoss, "begin_round")],
    "optimizer": [(Optimizer, "step")],
    "encoding": [(View, "observe"), (games, "observed")],
    "teacher": [
        (rewards, "survey"),
        (critic, "survey"),
        (StreetsTeacher, "safe_moves"),
        (TreeTeacher, "best_moves"),
    ],
    "game": [(Boards, "step")],
}


def around(owner: object, name: str, report: Callable[..., None]) -> None:
    """After each call of `owner.name`, report its seconds and its arguments."""
    original = getattr(owner, name)

    @wraps(original)
    def timed(*args: Any, **kwargs: Any) -> Any:
        began = time.perf_counter()
        try:
            return original(*args, **kwargs)
        finally:
            if threading.current_thread() is threading.main_thread():  # others work beside it
                report(time.perf_counter() - began, *args)

    setattr(owner, name, timed)


class Stopwatch:
    def __init__(self) -> None:
        self.run: Seconds = defaultdict(float)
        self.rounds: dict[int, Seconds] = defaultdict(lambda: defaultdict(float))  # PPO's, by board
        self._since: Seconds = defaultdict(float)

    def watch_ppo(self) -> None:
        for part, places in ROUND_PARTS.items():
            for owner, name in places:
                around(owner, name, self._adder(self._since, part))
        self._watch_backward_passes()
        for name in EVAL_PARTS:
            around(evals, name, lambda *_: self._since.clear())
        around(Ppo, "train_round", self._book)

    def _watch_backward_passes(self) -> None:
        """Until a gradient reaches one of the network's outputs, the time is the losses'."""
        arrivals: list[float] = []

        def marking(forward: Callable[..., Any]) -> Callable[..., Any]:
            def marked(*args: Any) -> Any:
                outputs = forward(*args)
                for output in outputs if isinstance(outputs, tuple) else [outputs]:
                    if output.requires_grad:
                        output.register_hook(lambda _: arrivals.append(time.perf_counter()))
                return outputs

            return marked

        def book(*_: object) -> None:
            self._since["network"] += time.perf_counter() - arrivals[0] if arrivals else 0.0
            arrivals.clear()

        for name in FORWARD_PASSES:
            setattr(ActorCritic, name, marking(getattr(ActorCritic, name)))
        around(Tensor, "backward", book)

    def watch_evals_and_saves(self) -> None:
        for name in EVAL_PARTS:
            around(evals, name, self._adder(self.run, "eval"))
        around(Learner, "snapshot", self._adder(self.run, "saving"))
        submit = Recorder._submit

        def submit_timed(writer: Recorder, job: Callable[[], object]) -> None:
            submit(writer, lambda: self._write(job))

        Recorder._submit = submit_timed  # type: ignore[method-assign, assignment]

    def _write(self, job: Callable[[], object]) -> None:
        """The writer works beside training, and is counted as if training had waited for it."""
        began = time.perf_counter()
        job()
        self.run["saving"] += time.perf_counter() - began

    def _book(self, seconds: float, ppo: Ppo, *_: object) -> None:
        for part, spent in {**self._since, "all": seconds}.items():
            self.rounds[ppo.arenas[-1].rules.size][part] += spent
        self._since.clear()

    @staticmethod
    def _adder(totals: Seconds, part: str) -> Callable[..., None]:
        def add(seconds: float, *_: object) -> None:
            totals[part] += seconds

        return add


def layers_share(size: int) -> float:
    """Of a move in compiled play, which no timer can reach into. The rest is encoding the view."""
    layers = perceptron_of(NetworkPolicy.read(pretrained.FOLDER / "20" / pretrained.CHECKPOINT).network) or ()
    rules, random = Rules(size, auto_step_cap(size)), np.random.default_rng(0)
    [game] = play_teacher_games(TreeTeacher(size), rules, 1, random, Unwatched())
    found = []
    for _ in range(50):
        boards = staggered_starts([game], 128, random)
        began = time.perf_counter()
        AHEAD.observe(boards)
        encoded = time.perf_counter()
        play_segment(layers, 1, boards)
        found.append(1 - (encoded - began) / (time.perf_counter() - encoded))
    return float(np.median(found))


def shares(seconds: Seconds) -> dict[str, float]:
    whole = seconds.pop("all")
    parts = seconds | {"other": whole - sum(seconds.values())}
    return {"seconds": round(whole, 1)} | {part: round(spent / whole, 3) for part, spent in parts.items()}
