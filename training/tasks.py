"""The Celery tasks. Each only translates its message into a call."""

import threading
from contextlib import suppress

from celery import shared_task
from django.conf import settings

from stages.errors import SnakeLabError
from stages.terms import PhaseName
from training.jobs.playing import run_job
from training.runs.evolving.execution import Signals, run_loop
from training.runs.execution import run_launch
from training.runs.slot import Launch, LoopLaunch

shutdown = threading.Event()  # set when the worker must end: its task saves and returns
working = threading.Lock()  # held while a task runs


@shared_task(name="snakelab.train_phase")
def train_phase(size: int, phase: PhaseName, token: str) -> None:
    # A failed run has logged its cause and left it for the probe, so a traceback would add nothing.
    with working, suppress(SnakeLabError):
        run_launch(Launch(size, phase, token), shutdown, _health_url())


@shared_task(name="snakelab.evolve")
def evolve(run: int, token: str) -> None:
    with working, suppress(SnakeLabError):
        run_loop(LoopLaunch(run, token), Signals(pause=shutdown, hurry=shutdown, health_url=_health_url()))


def _health_url() -> str | None:
    return f"{settings.SNAKE_SERVER_URL}/api/health" if settings.SNAKE_SERVER_URL else None


@shared_task(name="snakelab.play_manual_rollouts")
def play_manual_rollouts(job_id: str) -> None:
    with working:
        run_job(job_id, shutdown)
