"""A rollout file with every step spelled out, made a piece at a time: a long game's is hundreds of MB."""

from collections.abc import Iterator

import orjson

from rollouts.replay import Replay
from stages.storage.files import Document

CELLS_AT_ONCE = 65_536  # of snakes, were each as long as the board allows


def full_form(document: Document) -> Iterator[bytes]:
    if document["steps"] or document.get("trace") is None:
        yield orjson.dumps(document)
        return
    yield orjson.dumps({name: part for name, part in document.items() if name != "steps"})[:-1]
    yield b',"steps":['
    replay, separator = Replay(document), b""
    while steps := replay.take(max(1, CELLS_AT_ONCE // document["meta"]["size"] ** 2)):
        yield separator + orjson.dumps(steps)[1:-1]
        separator = b","
    yield b"]}"
