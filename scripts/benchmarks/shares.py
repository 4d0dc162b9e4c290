"""Where a run's time goes: `uv run scripts/benchmarks/shares.py DATA train --stage 10 --recipe fast`.

It runs the real command, with a stopwatch round each kind of work.
"""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any

import django
import torch
from django.core.management import call_command

from rollouts.game.boards import Boards
from rollouts.game.teachers.tree import TreeTeacher
from rollouts.game.views.base import View
from scripts.benchmarks.commands import show
from training.learners.base import NetworkLearner
from training.learners.ppo import guided_games
from training.learners.ppo.actor_critic import ActorCritic
from training.learners.ppo.algorithm import SnakePpo
from training.learners.ppo.learner import PpoLearner

Seconds = defaultdict[str, float]

ROUND_PARTS: dict[str, list[tuple[object, str]]] = {
    "network": [
        (ActorCritic, "logits_and_values"),
        (ActorCritic, "values_sparing_the_policy"),
        (torch.Tensor, "backward"),
    ],
    "optimizer": [(SnakePpo, "_descend")],
    "encoding": [(View, "observe")],
    "teacher": [(guided_games, "survey"), (TreeTeacher, "safe_moves"), (TreeTeacher, "best_moves")],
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
        around(NetworkLearner, "evaluate", lambda *_: self._since.clear())
        for name in ("_warm_up", "_cycle"):
            around(PpoLearner, name, self._book)

    def watch_evals_and_saves(self) -> None:
        from training.runs.writer import OrderedWriter

        around(NetworkLearner, "evaluate", self._adder(self.run, "eval"))
        around(NetworkLearner, "snapshot", self._adder(self.run, "saving"))
        submit = OrderedWriter.submit

        def submit_timed(writer: OrderedWriter, job: Callable[[], object]) -> None:
            submit(writer, lambda: self._write(job))

        OrderedWriter.submit = submit_timed  # type: ignore[method-assign, assignment]

    def _write(self, job: Callable[[], object]) -> None:
        """The writer works beside training, and is counted as if training had waited for it."""
        began = time.perf_counter()
        job()
        self.run["saving"] += time.perf_counter() - began

    def _book(self, seconds: float, learner: PpoLearner, *_: object) -> None:
        for part, spent in {**self._since, "all": seconds}.items():
            self.rounds[learner.spec.size][part] += spent
        self._since.clear()

    @staticmethod
    def _adder(totals: Seconds, part: str) -> Callable[..., None]:
        def add(seconds: float, *_: object) -> None:
            totals[part] += seconds

        return add


def shares(seconds: Seconds) -> dict[str, float]:
    whole = seconds.pop("all")
    parts = seconds | {"other": whole - sum(seconds.values())}
    return {"seconds": round(whole, 1)} | {part: round(spent / whole, 3) for part, spent in parts.items()}


def main() -> None:
    os.environ.update(SNAKE_DATA_DIR=sys.argv[1], DJANGO_SETTINGS_MODULE="snakeproj.settings")
    django.setup()
    stopwatch = Stopwatch()
    stopwatch.watch_ppo()
    stopwatch.watch_evals_and_saves()
    began = time.perf_counter()
    call_command(*sys.argv[2:])
    stopwatch.run["all"] = time.perf_counter() - began
    show({"of": "the run"} | shares(stopwatch.run))
    for size, seconds in stopwatch.rounds.items():
        show({"of": f"PPO's rounds on {size}"} | shares(seconds))


if __name__ == "__main__":
    main()
