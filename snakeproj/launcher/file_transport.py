"""The broker of a machine with no Redis: Celery's filesystem transport, made safe for polling readers."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from stages.storage import files
from stages.storage.paths import run_dir


def queue_folder() -> Path:
    return run_dir() / "queue"


class Channel(filesystem.Channel):
    # Tasks go straight to their queue, so the routing tables, which processes race to create, are not needed.
    supports_fanout = False

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # The stock transport writes in place, and a worker that polls at that moment takes an empty message.
        name = f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.msg"
        files.write_bytes(Path(self.data_folder_out) / name, dumps(message).encode(), durable=False)

    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        files.make_folder(Path(self.data_folder_in))


class Transport(filesystem.Transport):
    Channel = Channel
