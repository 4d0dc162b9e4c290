"""A Stable-Baselines3 model's files, as SB3 and RL Zoo save them. Reading one runs code from it."""

import io
import json
import pickle
import re
import sys
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.save_util import data_to_json, json_to_data

from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.invocation import import_extra
from stages.storage import files
from training.policies.outside.user_code import describe, own_modules

STATISTICS = "vecnormalize.pkl"  # in a pin's copy, it is inside the zip
CODE = ("policy_class", "policy_kwargs")
# The rest is for training, and may need what is not here: a schedule of RL Zoo's, or another Python's.
NEEDED = (*CODE, "observation_space", "action_space", "_last_obs", "_last_original_obs")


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
