"""The Celery app, its two transports (Redis, and files), and the one way that work reaches it."""

import hashlib
import time
import uuid
from pathlib import Path
from typing import Any

from celery import Celery
from django.conf import settings
from kombu import Connection
from kombu.exceptions import KombuError
from kombu.transport import filesystem
from kombu.transport import redis as over_redis
from kombu.utils.json import dumps
from redis import RedisError
from redis.connection import parse_url

from stages.errors import SnakeLabError
from stages.storage import files
from stages.storage.paths import data_root, run_dir
from training import tasks
from training.runs.lifecycle.control import hand_over
from training.runs.lifecycle.run import Launch

TCP_ONLY = ("host", "port", "socket_keepalive", "socket_keepalive_options")
TRAINING, JOBS = "training", "jobs"
FILE_POLL_SECONDS = 0.1
BROKER_PATIENCE_SECONDS = 2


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


def queue_name(kind: str) -> str:
    """Two data folders may share one Redis, and neither's workers may take the other's tasks."""
    return f"{kind}-{hashlib.sha256(bytes(data_root().resolve())).hexdigest()[:12]}"


class EagerConnection(Connection):
    """Celery backs off to 30 seconds, by when a start made after Redis came back would have lapsed."""

    def ensure_connection(self, *args: Any, **options: Any) -> Any:
        pauses = {"interval_start": 0.25, "interval_step": 0.25, "interval_max": 5}
        return super().ensure_connection(*args, **pauses | options)


def build_app() -> Celery:
    # No Django fix-up: it only tends database connections, and there are none.
    app = Celery("snakelab", fixups=[])
    app.conf.update(
        **_broker_settings(),
        task_ignore_result=True,
        task_acks_late=False,  # a crashed run must not come back by itself
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    app.amqp.Connection = EagerConnection
    return app


def _broker_settings() -> dict[str, Any]:
    options: dict[str, Any]
    if settings.SNAKE_REDIS_URL:
        url = "redis://localhost"  # the transport puts REDIS_URL in its place
        options = {"socket_connect_timeout": BROKER_PATIENCE_SECONDS, "socket_timeout": 5}
        extras: dict[str, Any] = {
            "broker_transport": "snakeproj.celery:RedisTransport",
            "worker_disable_prefetch": True,
        }
    else:
        url, folder = "filesystem://localhost", str(queue_folder())
        options = {"data_folder_in": folder, "data_folder_out": folder, "polling_interval": FILE_POLL_SECONDS}
        extras = {"broker_transport": "snakeproj.celery:FileTransport"}
    # Not `broker_url`, which another project's CELERY_BROKER_URL would override.
    return {"broker_read_url": url, "broker_write_url": url, "broker_transport_options": options, **extras}


def queue(launch: Launch[Any]) -> None:
    hand_over(launch, send)


def send(launch: Launch[Any]) -> None:
    run = launch.run
    arguments = [type(run).__name__, run.folder.place, launch.token]
    worker = TRAINING if run.needs_slot else JOBS
    # A connection of its own each time: tasks are rare, and a kept one would not survive a Redis restart.
    try:
        with build_app() as app, app.connection_for_write() as connection:
            connection.ensure_connection(timeout=BROKER_PATIENCE_SECONDS)
            app.send_task(
                tasks.carry_out.name, arguments, queue=queue_name(worker), connection=connection, retry=False
            )
    except (KombuError, RedisError, OSError) as error:
        what = "training" if run.needs_slot else "the job"
        raise SnakeLabError("broker_unavailable", f"Could not queue {what}: {error}") from error
