"""An ONNX model as a player. Loading one runs no code from it."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from rollouts.game.boards import Boards
from rollouts.game.env import VIEWS as OUR_VIEWS
from rollouts.game.env import view_with_shape
from rollouts.game.playing import Decision
from rollouts.game.terms import ACTIONS, MAX_SIZE, MIN_SIZE, Rewards, check_size
from rollouts.game.views.base import Observations, View
from stages.errors import BadParameter, MissingData
from stages.terms import DEFAULT_SIZES
from training.policies.outside.base import ModelPolicy
from training.policies.outside.parts import part_named, view_of
from training.settings.phase import settings_of

FORMAT = "snakelab-policy"  # in the metadata of our own exports


def onnx_session(model: bytes, threads: int = 0) -> Any:
    # Its official builds report usage to their makers, unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4  # its errors are raised as well
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def read_onnx(path: Path) -> bytes:
    """As one whole, though its exporter may have put the weights in a file beside it."""
    import onnx  # slow to load

    try:
        return onnx.load(path, "protobuf").SerializeToString()
    except Exception as error:  # a foreign file can fail the parser in any way
        raise MissingData("checkpoint_damaged", f"Cannot load the ONNX model {path}: {error}") from error


def _plugged_view(stated: dict[str, str]) -> tuple[View, int | None]:
    """A plug-in's view cannot be told by its shape, so our export names it, with its settings."""
    part, side = part_named("view", stated["view"]), stated.get("size", "")
    values = {key: own.parse(stated[key], key) for key, own in settings_of(part).items() if key in stated}
    view, size = view_of(part.name, values), check_size(int(side) if side.isdecimal() else side)
    return view, None if view.shape(size) == view.shape(size + 1 if size < MAX_SIZE else MIN_SIZE) else size


class OnnxPolicy(ModelPolicy):
    def __init__(self, name: str, model: bytes) -> None:
        super().__init__(name)
        self._model = model
        try:
            self._session = onnx_session(model)
        except Exception as error:
            raise MissingData("checkpoint_damaged", f"Cannot load the ONNX model {name}: {error}") from error
        stated = self._session.get_modelmeta().custom_metadata_map
        self._read_input(stated)
        learned = stated.get("learned_seeds", "").split()
        self.learned_seeds = frozenset(int(seed) for seed in learned if seed.isdecimal() and len(seed) < 17)
        numbers = {key: int(text) for key, text in stated.items() if text.isdecimal() and len(text) < 10}
        self.size = self.only_size or (
            numbers["size"] if MIN_SIZE <= numbers.get("size", 0) <= MAX_SIZE else None
        )
        self.rewards = Rewards(**{key: numbers[key] for key in ["hunger_grace_steps"] if key in numbers})
        self.attempt(Boards.new(self.whole_game_rules(self.size or DEFAULT_SIZES[0]), [0, 1]))

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxPolicy, (self.name, self._model)

    def _read_input(self, stated: dict[str, str]) -> None:
        if len(inputs := self._session.get_inputs()) != 1:
            raise BadParameter(
                "bad_policy", f"{self.name} has {len(inputs)} inputs, and may have only the observation."
            )
        self._input = inputs[0]
        shape = tuple(it if isinstance(it, int) and it > 0 else None for it in self._input.shape)
        is_plugged = stated.get("format") == FORMAT and stated.get("view", "grid") not in OUR_VIEWS
        self._has_batch = is_plugged or len(shape) in (2, 4)
        self.view, self.only_size = (
            _plugged_view(stated) if is_plugged else view_with_shape(shape[self._has_batch :])
        )
        self._batch = shape[0] if self._has_batch else 1  # an exporter fixes it unless told not to
        self.at_once = self._batch or self.at_once
        other_types = {"tensor(double)": np.float64, "tensor(float16)": np.float16}
        self._dtype = other_types.get(self._input.type, np.float32)

    def infer(self, observations: Observations, boards: Boards) -> Decision:
        """Whole numbers, one a game, are its action. Three numbers a game are logits or probabilities."""
        count, batch = len(observations), self._batch or len(observations)
        given = np.resize(observations, (batch, *observations.shape[1:])).astype(self._dtype, copy=False)
        outputs = self._session.run(None, {self._input.name: given if self._has_batch else given[0]})
        rows = [
            it.reshape(batch, -1)[:count]
            for it in outputs
            if isinstance(it, np.ndarray) and it.size % batch == 0
        ]
        action = next((it[:, 0] for it in rows if it.shape[1] == 1 and it.dtype.kind in "iu"), None)
        scores = next((it for it in rows if it.shape[1] == len(ACTIONS) and it.dtype.kind == "f"), None)
        if scores is not None:
            return scores.argmax(axis=1) if action is None else action, _as_probabilities(scores)
        if action is None:
            raise ValueError(
                f"it gives {[np.shape(it) for it in outputs]}, and neither an action nor three logits"
            )
        return action, None


def _as_probabilities(scores: NDArray[np.floating]) -> NDArray[np.float32]:
    is_normal = (scores >= 0).all() and np.allclose(scores.sum(axis=1), 1, atol=1e-3)
    with np.errstate(invalid="ignore"):
        return (scores if is_normal else softmax(scores.astype(np.float64), axis=1)).astype(np.float32)
