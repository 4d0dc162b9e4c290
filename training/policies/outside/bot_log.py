"""The file that takes what a bot prints."""

import re
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from stages.storage.paths import data_root, locate
from stages.terms import as_text

MOST_CHARACTERS = 1_000_000


class BotLog:
    """It begins anew when the bot first prints. A bot that prints nothing has no file."""

    def __init__(self, name: str) -> None:
        self._name, self._room, self._lock = name, MOST_CHARACTERS, threading.Lock()
        self._place = "logs/" + re.sub(r"[^\w.-]+", "_", name)[-60:].strip("._") + ".log"

    def __reduce__(self) -> tuple[object, ...]:
        return BotLog, (self._name,)

    def add(self, printed: bytes | bytearray, heading: str = "") -> None:
        with self._lock:
            if not printed or self._room <= 0:
                return
            text = as_text(printed.decode(errors="backslashreplace"))
            text = (f"--- {heading} ---\n" + text.removesuffix("\n") + "\n" if heading else text)[
                : self._room
            ]
            is_first = self._room == MOST_CHARACTERS
            self._room -= len(text)
            self._write(text if self._room else f"{text}\n(The log is full.)\n", is_first)

    def _write(self, text: str, is_first: bool) -> None:
        try:
            (data_root() / "logs").mkdir(parents=True, exist_ok=True)
            path = locate(self._place)
            with path.open("w" if is_first else "a", encoding="utf-8") as file:
                file.write(text)
        except OSError:  # a read-only data folder can still be evaluated
            _say(text)
        else:
            _announce(self._name, path)


@cache  # once, though a command may load the bot several times
def _announce(name: str, path: Path) -> None:
    _say(as_text(f"What {name} prints goes to {path}\n"))


def _say(text: str) -> None:
    with suppress(OSError, ValueError):  # our own standard error may be closed
        sys.stderr.write(text)
