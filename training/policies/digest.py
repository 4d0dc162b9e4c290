"""A fingerprint of a checkpoint's weights."""

import hashlib

import torch

from training.policies.checkpoints import Checkpoint


def weights_digest(checkpoint: Checkpoint) -> str:
    """The same for the same weights, whatever file they are in and whatever else that holds."""
    digest = hashlib.sha256()
    for name, tensor in sorted(checkpoint["weights"].items()):
        digest.update(name.encode())
        digest.update(tensor.detach().flatten().contiguous().view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()
