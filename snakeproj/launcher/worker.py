"""A Celery worker's process: one thread that runs the tasks of one queue."""

import logging
import os
import signal
import threading

from snakeproj.celery import build_app, queue_name
from training import tasks

logger = logging.getLogger(__name__)

# The weights are saved within seconds of a stop. This bounds the eval that follows them.
SHUTDOWN_GRACE_SECONDS = 120


def run_worker(kind: str) -> None:
    threading.Thread(target=_exit_once_saved, daemon=True).start()
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda *_: tasks.shutdown.set())
    app = build_app()
    app.set_default()
    # `solo` gets its running task redelivered, and `prefork` hides SIGTERM from it and forks under CUDA.
    app.WorkController(
        hostname=f"{kind}@snakelab",
        queues=[queue_name(kind)],
        pool_cls="threads",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        ready_callback=lambda consumer: logger.info("Ready."),
    ).start()


def _exit_once_saved() -> None:
    """Celery's own shutdown talks to the broker, which may be gone, and nothing of ours is kept there."""
    tasks.shutdown.wait()
    saved = tasks.working.acquire(timeout=SHUTDOWN_GRACE_SECONDS)
    os._exit(0 if saved else 1)
