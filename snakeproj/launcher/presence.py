"""One `serve` for each data folder: who has it, and how a command reaches that server."""

import fcntl
import json
import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from typing import BinaryIO
from urllib.error import HTTPError
from urllib.request import Request

from stages.errors import BadParameter, MissingData, SnakeLabError, StateConflict, TrainingBusy
from stages.storage import files, records
from stages.storage.locks import is_held
from stages.storage.paths import data_root, run_dir
from training.runs.lifecycle.monitor import DIRECT

logger = logging.getLogger(__name__)

PROBE_PATIENCE_SECONDS = 1.0
ERRORS = {error.code: error for error in (StateConflict, MissingData, TrainingBusy, BadParameter)}
PATIENCE_SECONDS = 90


class Address(records.Record):
    url: str


def _address_path() -> Path:
    return run_dir() / "serve.json"


def _open_lock(name: str) -> BinaryIO:
    path = run_dir() / f"{name}.lock"
    files.make_folder(path.parent)
    with files.changing(path):
        return path.open("ab")


def _try_lock(file: BinaryIO, patience: float = 0) -> bool:
    deadline = time.monotonic() + patience
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.02)


@contextmanager
def sole_server() -> Iterator[int]:
    """Take the data folder, and yield a descriptor for every child to inherit.

    Its lock lasts until the last process that has it ends, which is what the next `serve` waits for.
    """
    with _open_lock("serve") as own, _open_lock("serve-children") as family:
        # A look from `live_server_url` holds the lock for an instant.
        if not _try_lock(own, patience=PROBE_PATIENCE_SECONDS):
            where = f" at {url}" if (url := live_server_url()) else ""
            raise StateConflict("already_serving", f"Snake Lab is already serving {data_root()}{where}.")
        files.remove(_address_path())
        if not _try_lock(family):
            logger.info("Waiting for the previous server's processes to save and end.")
            fcntl.flock(family, fcntl.LOCK_EX)
        try:
            yield family.fileno()
        finally:
            with suppress(SnakeLabError):
                files.remove(_address_path())


def announce(url: str) -> None:
    try:
        records.write(_address_path(), Address(url=url), durable=False)
    except SnakeLabError as error:  # a full disk must not keep the user from the console's reset button
        logger.warning("%s The `stage` command will not find this server.", error.message)


def live_server_url() -> str | None:
    address = records.read_if_sound(_address_path(), Address)
    return address.url if address and is_held(run_dir() / "serve.lock") else None


def post_to_server(url: str, path: str, parameters: Mapping[str, object]) -> None:
    """Raises the server's own refusal."""
    request = Request(url + path, json.dumps(parameters).encode(), {"Content-Type": "application/json"})
    try:
        DIRECT.open(request, timeout=PATIENCE_SECONDS).close()
    except HTTPError as refusal:
        error = json.load(refusal)["error"]
        raise ERRORS.get(error["code"], SnakeLabError)(error["reason"], error["message"]) from None
    except (OSError, HTTPException) as error:
        raise SnakeLabError("server_unreachable", f"The server at {url} did not answer: {error}") from None
