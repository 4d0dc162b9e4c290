"""Stop flags, in Redis and as files. The file serves when there is no Redis, or it is down."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from stages.errors import WriteFailed
from stages.storage import files
from stages.storage.paths import run_dir
from training import environment

REDIS_TIMEOUT_SECONDS = 1
REDIS_KEEP_SECONDS = 24 * 3600


def at_once(token: str) -> str:
    """The flag of this name asks a stopping run not to wait for its eval."""
    return f"{token}-at-once"


def redis_key(token: str) -> str:
    return f"snakelab:stop:{token}"


def _path(token: str) -> Path:
    return run_dir() / f"stop-{token}"


@cache
def connect(url: str) -> Redis:
    timeout, once = REDIS_TIMEOUT_SECONDS, Retry(NoBackoff(), 0)
    return Redis.from_url(url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=once)


def redis_fault(url: str) -> str | None:
    try:
        connect(url).ping()
    except (RedisError, OSError, ValueError) as error:
        return str(error)
    return None


def raise_flag(token: str) -> None:
    """Ask the run to stop. One of the two forms is enough."""
    try:
        with files.changing(_path(token)):
            _path(token).touch()  # empty, so that it fits on a full disk
    except WriteFailed:
        if not _raise_in_redis(token):
            raise
    else:
        _raise_in_redis(token)


def _raise_in_redis(token: str) -> bool:
    with suppress(RedisError, OSError):
        url = environment.current().redis_url
        return bool(url and connect(url).set(redis_key(token), 1, ex=REDIS_KEEP_SECONDS))
    return False


def raised_as_file(token: str) -> bool:
    return _path(token).exists()


def raised_in_redis(token: str) -> bool:
    with suppress(RedisError, OSError):
        url = environment.current().redis_url
        return bool(url and connect(url).exists(redis_key(token)))
    return False


def clear(token: str) -> None:
    for name in (token, at_once(token)):
        files.remove(_path(name))
