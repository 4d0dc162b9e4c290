"""Whether the pins and the comparisons are sound. Nothing can rebuild one, and a repair deletes none."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from snakeproj.doctor.findings import Finding, beyond_repair
from snakeproj.doctor.leftovers import check_drafts
from stages.storage import pins
from stages.storage.paths import data_root, relative
from training.comparing import store


def check_keepsakes() -> Iterator[Finding]:
    for pin in pins.pin_folders():
        yield from _check(pin.root, partial(_read_pin, pin))
    for comparison in store.comparison_folders():
        yield from _check(comparison.root, partial(store.check, comparison))
    yield from check_drafts(data_root() / "pins")


def _check(root: Path, read: Callable[[], object]) -> Iterator[Finding]:
    return beyond_repair(read, f"Restore {relative(root)} from a copy, or delete it.")


def _read_pin(folder: pins.PinFolder) -> None:
    from training.policies.checkpoints import read_checkpoint

    pins.read_pin(folder)
    read_checkpoint(folder.weights)
