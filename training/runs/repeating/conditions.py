"""Gives a repeat the device and the threads of its original, since both decide the weights' last bits."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import torch

from training.policies.devices import PREFERENCE
from training.runs.description import RunDescription
from training.settings.phase import Settings

log = logging.getLogger(__name__)


@contextmanager
def original_threads(run: RunDescription) -> Iterator[None]:
    own, original = torch.get_num_threads(), run.repeat_of.threads if run.repeat_of else None
    if original is None or original == own:
        yield
        return
    log.info("The original run's number of threads was %d, so this one's is too.", original)
    torch.set_num_threads(original)
    try:
        yield
    finally:
        torch.set_num_threads(own)


def on_original_device(run: RunDescription) -> Settings:
    """A device that is no longer there is passed over, with a warning, like any other."""
    if run.repeat_of is None or run.repeat_of.device not in PREFERENCE:
        return run.settings
    return replace(run.settings, snake=replace(run.settings.snake, device=run.repeat_of.device))  # type: ignore[arg-type]
