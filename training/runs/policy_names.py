"""Names such as `10/ppo/best`, which stand for a checkpoint in the data folder."""

import re

from stages.models import Checkpoint
from stages.terms import episode_id
from training.runs.evolving.folders import evolved_policy

CHECKPOINT_NAME = re.compile(r"([0-9]{1,9})/([^/.]+)/([^/.]+)")


def resolve_policy(name: str) -> str:
    """Return what `load_policy` takes: the checkpoint's path, or any other name as it is."""
    match = CHECKPOINT_NAME.fullmatch(name)
    if match is None:
        return str(evolved_policy(name) or name)
    size, phase, which = match.groups()
    which = episode_id(int(which)) if which.isdecimal() and len(which) < 9 else which
    return str(Checkpoint.objects.find(int(size), phase, which).file())
