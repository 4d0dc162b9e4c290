"""The one Celery task, which carries out a run of any kind."""

import threading
from contextlib import suppress

from celery import shared_task
from django.conf import settings

from stages.errors import SnakeLabError
from training.runs.kinds import RUN_KINDS
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host
from training.runs.lifecycle.run import Launch

shutdown = threading.Event()  # set when the worker must end: its task saves and returns
working = threading.Lock()  # held while a task runs


@shared_task(name="snakelab.run")
def carry_out(kind: str, place: str, token: str) -> None:
    run = RUN_KINDS[kind].at(place)
    health_url = f"{settings.SNAKE_SERVER_URL}/api/health" if settings.SNAKE_SERVER_URL else None
    host = Host(shutdown, threading.Event() if run.patient else shutdown, health_url=health_url)
    # A failed run has logged its cause and left it for the probe, so a traceback would add nothing.
    with working, suppress(SnakeLabError):
        execute(Launch(run, token), host)
