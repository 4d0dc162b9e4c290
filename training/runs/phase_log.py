"""Each phase's own log file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from training.runs.evolving.folders import RunFolder


class _QuietFileHandler(logging.FileHandler):
    """On a full disk the run reports the failure once; logging would print a traceback for each line."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        return None


@contextmanager
def phase_log(folder: RunFolder) -> Iterator[None]:
    """Copy all that the `training` package logs into the phase's folder."""
    handler = _QuietFileHandler(folder.log, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logger = logging.getLogger("training")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        with suppress(OSError):
            handler.close()
