"""A Stable-Baselines3 model as a player, behind the wrappers that it was trained behind."""

import inspect
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
import torch
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.env import view_with_shape
from rollouts.game.playing import Decision, Segment
from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import Observations, View
from rollouts.game.views.grid import CHANNELS
from stages.errors import BadParameter
from training.policies.outside.base import ModelPolicy
from training.policies.outside.sb3_files import STATISTICS, saw_normalized

FRAMES = range(1, 17)


class Scaling(NamedTuple):
    """What a `VecNormalize` does to observations. One that has been loaded cannot be pickled again."""

    mean: NDArray[np.float64]
    deviation: NDArray[np.float64]
    limit: float

    @classmethod
    def of(cls, normalizer: Any) -> "Scaling | None":
        if normalizer is None or not normalizer.norm_obs:
            return None
        seen = normalizer.obs_rms
        return cls(seen.mean, np.sqrt(seen.var + normalizer.epsilon), normalizer.clip_obs)

    def apply(self, observations: Observations) -> Observations:
        scaled = (observations - self.mean) / self.deviation
        return np.clip(scaled, -self.limit, self.limit).astype(np.float32)


class Sb3Policy(ModelPolicy):
    """`network` is a model's `policy`. One that was trained with masks plays with them."""

    def __init__(self, name: str, network: Any, scaling: Scaling | None) -> None:
        super().__init__(name)
        if network.action_space != Discrete(len(ACTIONS)):
            message = f"{name} acts in {network.action_space}, and Snake in Discrete(3)."
            raise BadParameter("bad_policy", message)
        self.view, self.only_size, self._frames = _layout_of(network.observation_space.shape or ())
        self.size, self._network, self._scaling = self.only_size, network, scaling
        self.assisted = "action_masks" in inspect.signature(network.predict).parameters
        self._has_memory = self._frames > 1 or hasattr(network, "lstm_actor")
        self._memory: dict[str, NDArray[np.float32]] = {}  # a row for each game that is going
        if self._has_memory:
            self.at_once = 2**31  # so that the rows stay in step with the games

    @classmethod
    def of(cls, name: str, network: Any, normalizer: Any, data: Mapping[str, Any]) -> "Sb3Policy":
        """`data` holds the model's attributes."""
        policy = cls(name, network, Scaling.of(normalizer))
        if policy._scaling is None and saw_normalized(data):
            advice = f"Save them beside it as {STATISTICS}; in Python, give the model its environment."
            message = f"{name} was trained under VecNormalize, and cannot play without those statistics."
            raise BadParameter("bad_policy", f"{message} {advice}")
        return policy

    def __reduce__(self) -> tuple[Any, ...]:
        parts = cloudpickle.dumps((self._network, self._scaling))  # its classes may be a script's own
        return _unpickled, (self.name, parts)

    def decide(self, boards: Boards) -> Decision:
        if self._has_memory:
            message = (
                f"{self.name} remembers earlier steps, so it plays whole games only, not lone positions."
            )
            raise BadParameter("bad_policy", message)
        return super().decide(boards)

    def player(self) -> Callable[[Boards], Segment]:
        self._memory = {}
        return self._play

    def _play(self, boards: Boards) -> Segment:
        segment = super()._play(boards)
        self._memory = {name: rows[~boards.finished] for name, rows in self._memory.items()}
        return segment

    @torch.no_grad()
    def infer(self, observations: Observations, boards: Boards) -> Decision:
        network, masks = self._network, {"action_masks": boards.action_masks()} if self.assisted else {}
        observations = self._wrapped(observations)
        if hasattr(network, "lstm_actor"):
            return self._recur(observations), None
        if not hasattr(network, "get_distribution"):  # a Q-network has no probabilities
            return network.predict(observations, deterministic=True)[0], None
        network.set_training_mode(False)
        shares = network.get_distribution(network.obs_to_tensor(observations)[0], **masks).distribution.probs
        return shares.argmax(dim=1).cpu().numpy(), shares.cpu().numpy()

    def _wrapped(self, observations: Observations) -> Observations:
        """As `FlattenObservation`, `VecFrameStack` and `VecNormalize` pass them on, in either order."""
        shape, scaling = self._network.observation_space.shape, self._scaling
        seen = observations.reshape(len(observations), *shape[:-1], -1)
        if scaling and scaling.mean.shape == seen.shape[1:]:
            seen, scaling = scaling.apply(seen), None
        if self._frames > 1:
            earlier = self._memory.get("frames", np.zeros((len(seen), *shape), np.float32))
            seen = self._memory["frames"] = np.concatenate([earlier[..., seen.shape[-1] :], seen], axis=-1)
        return scaling.apply(seen) if scaling else seen

    def _recur(self, observations: Observations) -> NDArray[np.int64]:
        names = ("hidden", "cell")  # SB3 has the games on their second axis
        state = tuple(self._memory[name].swapaxes(0, 1) for name in names if name in self._memory)
        moves, state = self._network.predict(observations, state or None, deterministic=True)
        self._memory |= {name: part.swapaxes(0, 1) for name, part in zip(names, state, strict=True)}
        return moves


def _layout_of(shape: tuple[int, ...]) -> tuple[View, int | None, int]:
    """The view, the board that it fixes, and how many frames are stacked on the last axis."""
    side = math.isqrt(math.prod(shape) // CHANNELS)
    layouts = [
        ((*shape[:-1], shape[-1] // frames), frames) for frames in FRAMES if shape and not shape[-1] % frames
    ]
    flattened = [((CHANNELS, side, side), 1)] if shape == (CHANNELS * side**2,) else []
    for frame, frames in layouts + flattened:
        with suppress(BadParameter):
            return *view_with_shape(frame), frames
    return *view_with_shape(shape), 1  # which refuses it


def _unpickled(name: str, parts: bytes) -> Sb3Policy:
    return Sb3Policy(name, *cloudpickle.loads(parts))
