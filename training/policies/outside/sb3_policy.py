"""A Stable-Baselines3 model as a player, read as SB3 and RL Zoo save it. Reading one runs code from it."""

import inspect
import io
import json
import math
import pickle
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
import torch
from gymnasium.spaces import Discrete
from numpy.typing import NDArray
from stable_baselines3.common.save_util import data_to_json, json_to_data

from rollouts.game.boards import Boards
from rollouts.game.env import view_with_shape
from rollouts.game.playing import Decision, Segment
from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import Observations, View
from rollouts.game.views.grid import CHANNELS
from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.invocation import import_extra
from stages.storage import files
from training.policies.outside.base import ModelPolicy
from training.policies.outside.user_code import describe, own_modules

STATISTICS = "vecnormalize.pkl"  # in a pin's copy, it is inside the zip
CODE = ("policy_class", "policy_kwargs")
# The rest is for training, and may need what is not here: a schedule of RL Zoo's, or another Python's.
NEEDED = (*CODE, "observation_space", "action_space", "_last_obs", "_last_original_obs")
FRAMES = range(1, 17)


class SavedModel:
    """Only its policy is built, so that every algorithm is loaded in the same way."""

    def __init__(self, name: str, path: Path) -> None:
        self._content = files.read_bytes(path)
        with _reading(name), zipfile.ZipFile(io.BytesIO(self._content)) as archive:
            stored = json.loads(archive.read("data"))
            with _own_modules_from(path.parent):
                self.data = json_to_data(json.dumps({key: stored[key] for key in NEEDED if key in stored}))
            self.network = _built(self.data)
            weights = torch.load(io.BytesIO(archive.read("policy.pth")), "cpu", weights_only=True)
            self.network.load_state_dict(weights)
            self._statistics = archive.read(STATISTICS) if STATISTICS in archive.namelist() else None
            if self._statistics is None and saw_normalized(self.data):
                self._statistics = _statistics_beside(path)
            self.normalizer = self._statistics and pickle.loads(self._statistics)

    def whole(self) -> bytes:
        """One zip, which SB3 still loads, with its statistics and the user's own classes inside."""
        content = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._content)) as old, zipfile.ZipFile(content, "w") as new:
            members = {member: old.read(member) for member in old.namelist()}
            code = json.loads(data_to_json({key: self.data[key] for key in CODE}))
            members["data"] = json.dumps(json.loads(members["data"]) | code).encode()
            if self._statistics:
                members[STATISTICS] = self._statistics
            for member, part in members.items():
                new.writestr(member, part)
        return content.getvalue()


def saw_normalized(data: Mapping[str, Any]) -> bool:
    """A model keeps its last observations, and raw ones too. Each raw one holds a 1, which scaling moves."""
    seen, raw = data.get("_last_obs"), data.get("_last_original_obs")
    if not isinstance(seen, np.ndarray) or raw is None:
        return False
    # A clip at 1 brings the 1s back, but scaling also makes most zeros negative.
    return (1 in abs(raw) and 1 not in seen) or bool((seen < 0).mean() > 2 * (raw < 0).mean() + 0.05)


def _built(data: Mapping[str, Any]) -> Any:
    kind, spaces = data["policy_class"], (data["observation_space"], data["action_space"])
    options = {name: value for name, value in data["policy_kwargs"].items() if name != "device"}
    is_ars = any(base.__name__ == "ARSPolicy" for base in kind.__mro__)  # it alone has no learning rate
    with torch.random.fork_rng(devices=[]):
        return kind(*spaces, **options) if is_ars else kind(*spaces, lambda progress: 0.0, **options)


def _statistics_beside(model: Path) -> bytes | None:
    """Those named after the model, else those named after none. RL Zoo's lie one folder down."""
    zoo = [path for path in model.parent.glob(f"*/{STATISTICS}") if path.with_name("args.yml").exists()]
    found = sorted(filter(_holds_statistics, [*model.parent.glob("*.pkl"), *zoo]))
    models = set(map(_subject, model.parent.glob("*.zip")))
    choices = (
        [path for path in found if _subject(path) == _subject(model)]
        or [path for path in found if not _subject(path)]
        or [path for path in found if _subject(path) not in models and not path.stem.endswith("_steps")]
    )
    if len(choices) > 1:
        message = f"{choices[0]} and {choices[1]} could both be the VecNormalize statistics of {model.name}"
        raise BadParameter("bad_policy", f"{message}: name its own {model.stem}_{STATISTICS}.")
    return files.read_bytes(choices[0]) if choices else None


def _subject(path: Path) -> str:
    """`rl_model_vecnormalize_500_steps.pkl` is about `rl_model_500_steps.zip`."""
    return re.sub(r"vec[_-]?norm(ali[sz]e)?|stats|[\W_]", "", path.stem.lower())


def _holds_statistics(path: Path) -> bool:
    """Told without unpickling, since the user has not named this file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"VecNormalize" in file.read(200)


@contextmanager
def _own_modules_from(folder: Path) -> Iterator[None]:
    """They are then forgotten, so that the next model may have others, and a copy holds its classes whole."""
    before, path = set(sys.modules), list(sys.path)
    sys.path[:0] = [str(folder), str(Path.cwd())]
    try:
        yield
    finally:
        sys.path[:] = path
        for name in own_modules(but=before):
            del sys.modules[name]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            warnings.filterwarnings("error", "Could not deserialize")  # or SB3 would go on without it
            yield
    except SnakeLabError:
        raise
    except ModuleNotFoundError as error:
        if str(error.name).startswith("sb3_contrib"):
            import_extra("sb3_contrib", "sb3-contrib")
        message = f"{name} needs the module {error.name}, which cannot be imported."
        raise BadParameter("bad_policy", message) from error
    except (Exception, SystemExit) as error:  # a foreign file can fail the unpickler in any way
        message = f"Cannot load {name} as a Stable-Baselines3 model: {describe(error)}."
        raise MissingData("checkpoint_damaged", message) from error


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
        return np.clip((observations - self.mean) / self.deviation, -self.limit, self.limit).astype(
            np.float32
        )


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
