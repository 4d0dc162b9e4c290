"""A rollout file with every step spelled out, made a piece at a time: a long game's is hundreds of MB."""

from collections.abc import Iterator

from rich.filesize import decimal

from rollouts.replay import Replay
from rollouts.schema import Rollout
from stages.errors import BadParameter
from stages.storage.records import encode

CELLS_AT_ONCE = 65_536  # of snakes, were each as long as the board allows
STEPS_SAMPLED = 64
LARGE_BYTES = 10**9


def full_form(rollout: Rollout) -> Iterator[bytes]:
    if rollout["steps"] or rollout.get("trace") is None:
        yield encode(rollout)
        return
    yield encode({name: part for name, part in rollout.items() if name != "steps"})[:-1]
    yield b',"steps":['
    replay, separator = Replay(rollout), b""
    while steps := replay.take(max(1, CELLS_AT_ONCE // replay.size**2)):
        yield separator + encode(steps)[1:-1]
        separator = b","
    yield b"]}"


def full_size(rollout: Rollout) -> int:
    """About how many bytes `full_form` makes, from a sample of the steps."""
    if rollout["steps"] or rollout.get("trace") is None:
        return len(encode(rollout))
    replay, sampled = Replay(rollout), 0
    for part in range(STEPS_SAMPLED):
        replay.skip_to((2 * part + 1) * len(replay.actions) // (2 * STEPS_SAMPLED))
        sampled += len(encode(replay.take(1)))
    return len(encode(rollout)) + sampled * len(replay.actions) // STEPS_SAMPLED


def check_not_large(size: int, how_to_ask: str) -> None:
    if size > LARGE_BYTES:
        message = (
            f"With every step, this game takes about {decimal(size)}, which is over {decimal(LARGE_BYTES)}"
        )
        raise BadParameter("export_too_large", f"{message}: give {how_to_ask} to have it anyway.")
