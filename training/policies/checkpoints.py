"""What a checkpoint holds: tensors and plain values only, so that loading one runs no code from it."""

import hashlib
import io
import zipfile
from collections.abc import Set
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import torch

from rollouts.game.terms import Rewards, check_size
from stages.errors import BadParameter, MissingData, UnknownNetwork
from stages.storage import files
from training.policies.networks.base import Architecture, Network, architecture_of
from training.policies.outside.parts import name_of
from training.registry import NETWORKS, is_built_in
from training.settings.recipes import vit_shape

FORMAT = "snakelab-checkpoint"
FORMAT_VERSION = 1
TAKEN = "A policy's file is a .pt that Snake Lab wrote, a .onnx model, a Stable-Baselines3 .zip or a .py bot"

Checkpoint = dict[str, Any]


def describe(
    network: Network, size: int, rewards: Rewards, learned_seeds: Set[int] = frozenset()
) -> Checkpoint:
    """The part of a checkpoint that playing needs. A learner adds its phase, counters and training state."""
    architecture, shape = network.architecture, network.architecture.vit
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "network": architecture.name,
        "view": name_of(architecture.view),
        **({"fixed": dict(architecture.fixed)} if architecture.fixed else {}),
        **({"skills": architecture.skills.names} if architecture.skills else {}),
        **({"vit": asdict(shape)} if shape else {}),
        "size": size,
        "rewards": rewards._asdict(),
        **({"learned_seeds": sorted(learned_seeds)} if learned_seeds else {}),
        "weights": copy_to_cpu(network.state_dict()),
    }


def is_finite(checkpoint: Checkpoint) -> bool:
    return all(weights.isfinite().all() for weights in checkpoint["weights"].values())


def without_resume_state(checkpoint: Checkpoint) -> Checkpoint:
    return {name: part for name, part in checkpoint.items() if name not in ("training", "metrics_line")}


def copy_to_cpu(value: Any) -> Any:
    """A deep copy that training can no longer change."""
    if isinstance(value, torch.Tensor):
        return value.detach().to("cpu", copy=True)
    if isinstance(value, dict):
        return {key: copy_to_cpu(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(copy_to_cpu(item) for item in value)
    return value


def save_tensors(path: Path, content: Checkpoint) -> None:
    # Through memory, since torch would turn a full disk into an error that does not say so.
    buffer = io.BytesIO()
    torch.save(content, buffer)
    files.write_bytes(path, buffer.getvalue())


def read_checkpoint(path: str | PathLike[str]) -> Checkpoint:
    """Read a checkpoint whose weights are whole and fit its network, or say what is wrong with the file."""
    if not Path(path).is_file():
        raise MissingData("checkpoint_missing", f"There is no checkpoint at {path}.")
    checkpoint = load_tensors(path)
    if not isinstance(checkpoint, dict) or checkpoint.get("format") != FORMAT:
        raise _unreadable(path, f"it is not a Snake Lab checkpoint. {TAKEN}")
    if (version := checkpoint.get("format_version")) != FORMAT_VERSION:
        raise _unreadable(path, f"its format version is {version!r}, and this release reads {FORMAT_VERSION}")
    try:
        check_size(checkpoint["size"])
        Rewards(**checkpoint["rewards"])
        learned_seeds_in(checkpoint)
        network_of(checkpoint)
    except (AttributeError, BadParameter, KeyError, TypeError, ValueError, RuntimeError) as failure:
        name = str(checkpoint.get("network"))
        if checkpoint.get("fixed") or (name in NETWORKS and not is_built_in(name)):
            own = f"the network {name!r} and its `{checkpoint.get('view', 'own')}` view"
            cause = f" {failure}" if isinstance(failure, BadParameter) else ""
            message = (
                f"The weights in {path} do not fit the plug-ins that are now registered for {own}.{cause}"
            )
            raise UnknownNetwork("unknown_network", message) from failure
        raise _unreadable(path, "its contents do not fit a network of this release") from failure
    return checkpoint


def architecture_in(checkpoint: Checkpoint) -> Architecture:
    shape, fixed = vit_shape(checkpoint.get("vit", {})), checkpoint.get("fixed", {})
    architecture = architecture_of(checkpoint["network"], shape, checkpoint["size"], fixed)
    if checkpoint.get("skills") != (architecture.skills and architecture.skills.names):
        raise BadParameter("bad_plugin", f"They choose between the skills {checkpoint.get('skills')}.")
    return architecture


def learned_seeds_in(checkpoint: Checkpoint) -> frozenset[int]:
    return frozenset(map(int, checkpoint.get("learned_seeds", ())))


def network_of(checkpoint: Checkpoint) -> Network:
    # Forked, so that reading a checkpoint during a run does not change the run's random numbers.
    with torch.random.fork_rng(devices=[]):
        network = Network(architecture_in(checkpoint))
    network.load_state_dict(checkpoint["weights"], strict=True)
    return network


def load_tensors(path: str | PathLike[str]) -> object:
    try:
        # torch does not verify the archive's checksums, and would load damaged weights without a word.
        with zipfile.ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as failure:  # a foreign file can fail the unpickler in any way
        raise _unreadable(path, f"it is cut short, damaged or of another kind. {TAKEN}") from failure


def _unreadable(path: str | PathLike[str], why: str) -> MissingData:
    return MissingData("checkpoint_damaged", f"Cannot load the checkpoint {path}: {why}.")


def weights_digest(checkpoint: Checkpoint) -> str:
    """The same for the same weights, whatever file they are in and whatever else that holds."""
    digest = hashlib.sha256()
    for name, tensor in sorted(checkpoint["weights"].items()):
        digest.update(name.encode())
        digest.update(tensor.detach().flatten().contiguous().view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()
