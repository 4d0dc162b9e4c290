"""Files that grow a line at a time. A line counts once its newline is written."""

import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from stages.durability import sync
from stages.storage.files import Document, Shape, changing, shape_fault

BLOCK_BYTES = 16 * 1024


def append_record(path: Path, record: Mapping[str, Any], *, durable: bool = True) -> None:
    line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
    with changing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            # A line that a crash cut short must not swallow this one.
            file.write(b"\n" + line if _ends_mid_line(file) else line)
            file.flush()
            if durable:
                sync(file.fileno())


def _ends_mid_line(file: BinaryIO) -> bool:
    if file.seek(0, os.SEEK_END) == 0:
        return False
    file.seek(-1, os.SEEK_END)
    return file.read(1) != b"\n"


def parse_record(line: bytes, shape: Shape) -> Document | None:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    return None if shape_fault(record, shape) else record


def read_records(path: Path, shape: Shape) -> Iterator[Document]:
    """Yield every sound record, oldest first."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        for line in file:
            if line.endswith(b"\n") and (record := parse_record(line, shape)) is not None:
                yield record


def lines_backwards(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield each whole line, newest first, with the offset of its end. Only what is asked for is read."""
    try:
        file = path.open("rb")
    except OSError:
        return
    with file:
        position, unread = file.seek(0, os.SEEK_END), b""
        while position > 0:
            step = min(position, max(BLOCK_BYTES, len(unread)))
            position = file.seek(position - step)
            block = file.read(step) + unread
            lines, end = block.splitlines(keepends=True), position + len(block)
            unread = lines.pop(0) if position > 0 and lines else b""
            for line in reversed(lines):
                if line.endswith(b"\n"):
                    yield end, line
                end -= len(line)


def tail_records(path: Path, shape: Shape, count: int) -> list[Document]:
    """Return the last `count` sound records, oldest first."""
    parsed = (parse_record(line, shape) for _, line in lines_backwards(path))
    return list(islice(filter(None, parsed), count))[::-1]


def drop_records_after(path: Path, episode: int) -> None:
    """Cut the file after its last sound record of `episode` or an earlier one."""
    if not path.is_file():
        return
    records = ((end, parse_record(line, {"episode": int})) for end, line in lines_backwards(path))
    length = next((end for end, record in records if record and record["episode"] <= episode), 0)
    with changing(path):
        os.truncate(path, length)
