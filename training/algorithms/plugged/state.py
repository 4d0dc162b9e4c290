"""Finds what a resume needs among an algorithm's attributes, so that its author need not list it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

PLAIN = (bool, int, float, str)


def _members(name: str, value: object) -> Iterator[tuple[str, Any]]:
    """Whatever has a `state_dict`, as modules and optimizers do, however deep in lists and dictionaries."""
    if hasattr(value, "state_dict") and hasattr(value, "load_state_dict"):
        yield name, value
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _members(f"{name}.{key}", item)


def _stateful(method: object, but: object) -> dict[str, Any]:
    """An algorithm that has a `state_dict` of its own is asked for nothing else."""
    found = dict(_members("self", method)) or dict(_members("self", vars(method)))
    return {name: member for name, member in found.items() if member is not but}


def state_of(method: object, but: object) -> dict[str, Any]:
    """`but` is the network, which a checkpoint has anyway."""
    stateful = _stateful(method, but)
    own = {} if "self" in stateful else vars(method)
    arrays = {name: array for name, array in own.items() if isinstance(array, np.ndarray)}
    return {
        "objects": {name: _plain(member.state_dict()) for name, member in stateful.items()},
        "arrays": {name: torch.from_numpy(array.copy()) for name, array in arrays.items()},
        "values": {
            name: _plain(it) for name, it in own.items() if isinstance(it, (Tensor, np.number, *PLAIN))
        },
    }


def restore(method: object, but: object, state: dict[str, Any]) -> None:
    for name, member in _stateful(method, but).items():
        member.load_state_dict(state["objects"][name])
    for name, array in state["arrays"].items():
        setattr(method, name, array.numpy())
    for name, value in state["values"].items():
        now = getattr(method, name, None)
        if isinstance(now, Tensor) and isinstance(value, Tensor):
            now.data = value.to(now.device)  # in place, since an optimizer may hold it
        else:
            setattr(method, name, value)


def _plain(value: Any) -> Any:
    """A checkpoint holds tensors and plain values only, and would not load with anything else in it."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = map(_plain, value)
        return list(items) if isinstance(value, list) else tuple(items)
    if value is None or type(value) in PLAIN or isinstance(value, Tensor):
        return value
    raise TypeError(f"a checkpoint holds tensors and plain values, not a {type(value).__name__}")
