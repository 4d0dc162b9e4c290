"""Game files that users bring, which other programs may have written or saved again."""

import json
from contextlib import suppress
from pathlib import Path

from rollouts.recording import decode_rollout, traced
from rollouts.referee import replay
from rollouts.schema import Rollout
from stages.errors import BadParameter
from stages.storage import files

LARGE_BYTES = 250_000_000
HEAD_BYTES = 32_000_000  # more than the longest game's trace takes


def read_brought(path: Path) -> object:
    try:
        return json.loads(_content(path), parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise BadParameter("impossible_game", f"{path} is not JSON: {error}.") from None


def _content(path: Path) -> bytes:
    """Our long form has its `steps` last, after a trace of the same game. They would fill gigabytes."""
    with suppress(OSError):  # the plain read reports it
        if path.stat().st_size > LARGE_BYTES:
            with path.open("rb") as file:
                head, found, _ = file.read(HEAD_BYTES).partition(b',"steps":[')
            if found and b'"trace":{' in head:
                return head + b',"steps":[]}'
    return files.read_bytes(path)


def _number(text: str) -> float:
    """NumPy and spreadsheets write a cell as [3.0, 4.0]."""
    number = float(text)
    return int(number) if number.is_integer() else number


def brought_rollout(path: Path) -> Rollout:
    return as_rollout(read_brought(path), path)


def as_rollout(document: object, path: Path) -> Rollout:
    """A file with a summary keeps all that it says. The referee works out the rest of any other."""
    if not (isinstance(document, dict) and "summary" in document):
        return traced(replay(document, str(path)))
    try:
        content = json.dumps(document, allow_nan=False).encode()
    except ValueError:
        raise files.damaged(path, "it holds NaN or Infinity, which JSON does not allow") from None
    game = decode_rollout(content, path)
    if game.get("trace") and game["steps"]:  # one of the two may have been cut short
        replay(game, str(path))
    return game
