"""A policy from its name or its file."""

from os import PathLike

from rollouts.game.terms import Rewards
from stages.errors import BadParameter
from training.policies.policy import Policy, TeacherPolicy
from training.pretrained import checkpoint_or_path
from training.registry import TEACHERS
from training.settings.recipes import preferred_device


def load(source: str | PathLike[str]) -> Policy:
    if not isinstance(source, str):
        return _trained(source)
    if source.startswith("teacher:"):
        return _teacher(source.removeprefix("teacher:"))
    return _trained(checkpoint_or_path(source))


def _teacher(name: str) -> Policy:
    if name not in TEACHERS:
        known = " and ".join(f"teacher:{known}" for known in TEACHERS)
        raise BadParameter("bad_policy", f"There is no teacher {name!r}; there are {known}.")
    return TeacherPolicy(name)


def _trained(path: str | PathLike[str]) -> Policy:
    # Imported here so that a teacher plays without waiting for torch.
    from training.policies.checkpoints import network_of, read_checkpoint
    from training.policies.devices import choose_device
    from training.policies.network_policy import NetworkPolicy

    checkpoint = read_checkpoint(path)
    network = network_of(checkpoint)
    network.to(choose_device(preferred_device(), network.architecture, checkpoint["size"]))
    return NetworkPolicy(network, checkpoint["size"], Rewards(**checkpoint["rewards"]))
