"""How a policy learns, and who is training now."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from training.policies.policy import Policy

__all__ = ["load_policy"]


def load_policy(source: str | PathLike[str]) -> "Policy":
    """Load a `.pt` file, or any name that the commands take, such as `10/ppo/best`. It needs no Django."""
    from training.policies.names import named_or_file

    return named_or_file(source).load()
