"""How a policy learns, and who is training now."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from training.policies.policy import Policy

__all__ = ["load_policy"]


def load_policy(source: str | PathLike[str]) -> "Policy":
    """Load a `.pt` file, or a name such as `pretrained:10` or `teacher:tree`. Django need not be set up."""
    # Imported here so that importing this package does not import torch.
    from training.policies.loading import load

    return load(source)
