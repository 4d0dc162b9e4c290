"""Names such as `10/ppo/best`, which stand for a checkpoint in the data folder or in the package."""

import re
from pathlib import Path

from stages.errors import BadParameter
from stages.models import Checkpoint
from stages.storage import pins
from stages.terms import episode_id
from training.pretrained import checkpoint_or_path
from training.runs.evolving.folders import evolved_policy

CHECKPOINT_NAME = re.compile(r"([0-9]{1,9})/([^/.]+)/([^/.]+)")
EXAMPLES = "10/ppo/best, 10/bc/000000012, evolve/1/best, pretrained:10, teacher:tree or a pin's name"


def resolve_policy(name: str) -> str:
    """Return what `load_policy` takes: the checkpoint's path, or a teacher's name or a path as it is."""
    if checkpoint := stage_checkpoint(name):
        return str(checkpoint.file())
    if _is_bare(name) and pins.is_pinned(name):
        return str(pins.weights_of(name))
    if _is_bare(name) and not Path(name).is_file():
        raise unknown_policy(name)
    return str(evolved_policy(name) or checkpoint_or_path(name))


def _is_bare(name: str) -> bool:
    try:
        return bool(pins.check_name(name))
    except BadParameter:
        return False


def stage_checkpoint(name: str) -> Checkpoint | None:
    match = CHECKPOINT_NAME.fullmatch(name)
    if match is None:
        return None
    size, phase, which = match.groups()
    which = episode_id(int(which)) if which.isdecimal() and len(which) < 9 else which
    return Checkpoint.objects.find(int(size), phase, which)


def unknown_policy(name: str) -> BadParameter:
    return BadParameter("bad_policy", f"There is no policy named {name!r}. Names are such as {EXAMPLES}.")
