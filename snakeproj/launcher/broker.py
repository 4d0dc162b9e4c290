"""Chooses the broker: the user's Redis, else a private one, else files."""

import logging
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from django.conf import settings

from snakeproj.celery import queue_folder
from snakeproj.launcher.children import Child
from stages.errors import SnakeLabError
from stages.storage import files
from training.runs.lifecycle.stop_flags import redis_fault

logger = logging.getLogger(__name__)

SOCKET_PATH_LIMIT = 104
START_SECONDS = 10


class Broker(NamedTuple):
    description: str
    redis_url: str = ""
    child: Child | None = None


FILES = Broker("Celery's filesystem transport (there is no REDIS_URL, and no Redis to start)")


def redis_program() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


@contextmanager
def running_broker(may_start_redis: bool, inherited: list[int]) -> Iterator[Broker]:
    program = redis_program() if may_start_redis else None
    for message in files.children(queue_folder()):
        files.remove(message)
    if settings.SNAKE_REDIS_URL:
        yield _given_redis(settings.SNAKE_REDIS_URL)
    elif program:
        with _private_redis(program, inherited) as broker:
            yield broker
    else:
        yield FILES


def _given_redis(url: str) -> Broker:
    parts = urlsplit(url)
    place = parts.netloc.rpartition("@")[2] + parts.path  # without the password
    if fault := redis_fault(url):
        raise SnakeLabError("broker_unavailable", f"REDIS_URL: the Redis at {place} cannot be used: {fault}")
    return Broker(f"Redis at {place}, from REDIS_URL", url)


@contextmanager
def _private_redis(program: str, inherited: list[int]) -> Iterator[Broker]:
    with tempfile.TemporaryDirectory(prefix="snakelab-", dir=_socket_parent()) as folder:
        socket = Path(folder) / "redis.sock"
        address = ["--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "700"]
        no_files = ["--dir", folder, "--save", "", "--appendonly", "no", "--logfile", os.devnull]
        child = Child("broker", [program, *address, *no_files], {}, inherited)
        try:
            url = f"unix://{socket}"
            if _comes_up(child, url):
                yield Broker(f"a private {Path(program).name} on {socket}", url, child)
            else:
                logger.warning("%s did not start.", program)
                yield FILES
        finally:
            child.kill()


def _socket_parent() -> str:
    """The usual temporary folder, unless a socket in it would have too long a path, or no plain URL."""
    usual = tempfile.gettempdir()
    fits = len(f"{usual}/snakelab-12345678/redis.sock") < SOCKET_PATH_LIMIT
    return usual if fits and quote(usual) == usual else "/tmp"


def _comes_up(child: Child, url: str) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while child.alive and time.monotonic() < deadline:
        if redis_fault(url) is None:
            return True
        time.sleep(0.01)
    return False
