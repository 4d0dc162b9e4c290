"""Celery's two transports, as we need them: Redis, and files for a machine that has none."""

import time
import uuid
from pathlib import Path
from typing import Any

from django.conf import settings
from kombu.transport import filesystem
from kombu.transport import redis as over_redis
from kombu.utils.json import dumps
from redis.connection import parse_url

from stages.storage import files
from stages.storage.paths import run_dir

TCP_ONLY = ("host", "port", "socket_keepalive", "socket_keepalive_options")


def queue_folder() -> Path:
    return run_dir() / "queue"


class FileChannel(filesystem.Channel):
    # Tasks go straight to their queue, so the routing tables, which processes race to create, are not needed.
    supports_fanout = False

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # The stock transport writes in place, and a worker that polls at that moment takes an empty message.
        name = f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.msg"
        files.write_bytes(Path(self.data_folder_out) / name, dumps(message).encode(), durable=False)

    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        files.make_folder(Path(self.data_folder_in))


class FileTransport(filesystem.Transport):
    Channel = FileChannel


class RedisChannel(over_redis.Channel):
    """Leaves REDIS_URL to redis-py, as the stop flags do. Kombu reads its database and its TLS otherwise."""

    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        from_url = parse_url(settings.SNAKE_REDIS_URL)
        self.connection_class = from_url.pop("connection_class", self.connection_class)
        params = super()._connparams(asynchronous)
        if "path" in from_url:
            params = {name: value for name, value in params.items() if name not in TCP_ONLY}
        return params | from_url


class RedisTransport(over_redis.Transport):
    Channel = RedisChannel
