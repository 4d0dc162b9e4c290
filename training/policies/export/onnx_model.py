"""A checkpoint as one ONNX file, whose metadata says all that it takes to use it."""

import io
import warnings
from importlib import resources
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from rollouts.game.terms import ACTIONS, Rewards
from stages.errors import BadParameter
from training.policies.checkpoints import Checkpoint, network_of, weights_digest
from training.policies.networks.base import Network
from training.policies.outside.onnx_policy import FORMAT
from training.policies.outside.parts import name_of
from training.registry import VIEWS

if TYPE_CHECKING:
    import onnx

FORMAT_VERSION = 1
OPSET = 17
INPUT, OUTPUTS = "observation", ["action", "probabilities", "logits"]
ABOUT = (
    "A Snake policy. `action` is the index of its move among L (turn left), S (straight) and R (turn right)."
    " A cell is (x, y) from the top left, `dir` is where the snake faces, and `t` is the steps played."
    " The metadata's `input_layout` defines the input."
)


class _Player(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logits = self.network(observations)
        return logits.argmax(dim=1), logits.softmax(dim=1), logits


def input_layout(view: str) -> str:
    if not VIEWS[view].built_in:
        return f"The input is what the plug-in's view `{view}` gives, as float32."
    own = resources.files(__package__).joinpath(f"{view}.md").read_text(encoding="utf-8")
    return f"{input_layout('ahead')}\n{own}" if view == "ahead2" else own


def onnx_model(checkpoint: Checkpoint, size: int) -> "onnx.ModelProto":
    import onnx  # slow to load, and only an export needs it

    network = network_of(checkpoint)
    network.architecture.check_serves(size)
    if network.architecture.skills:
        raise BadParameter("not_exportable", "This policy's moves are made by skills, which are Python code.")
    try:
        model = onnx.load_from_string(traced(network, size))
    except RuntimeError as error:  # a plug-in may use an operator that ONNX lacks
        cause = str(error).partition("\n")[0]
        raise BadParameter(
            "not_exportable", f"{network.architecture.name!r} has no ONNX form: {cause}"
        ) from error
    model.doc_string = ABOUT
    onnx.helper.set_model_props(model, _metadata(checkpoint, network, size))
    onnx.checker.check_model(model)
    return model


def traced(network: Network, size: int) -> bytes:
    example, file = torch.zeros(2, *network.architecture.view.shape(size)), io.BytesIO()
    # With gradients on, the transformer keeps off its fused kernel, which ONNX has no operator for.
    # The warnings say that the size is fixed by tracing, and that a newer exporter exists.
    with warnings.catch_warnings(action="ignore"), torch.enable_grad():
        torch.onnx.export(
            _Player(network).eval(),
            (example,),
            file,  # type: ignore[arg-type]
            input_names=[INPUT],
            output_names=OUTPUTS,
            dynamic_axes={name: {0: "batch"} for name in (INPUT, *OUTPUTS)},
            opset_version=OPSET,
            dynamo=False,  # the newer one needs a further package
        )
    return file.getvalue()


def _metadata(checkpoint: Checkpoint, network: Network, size: int) -> dict[str, str]:
    view = name_of(network.architecture.view)
    facts = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "network": network.architecture.name,
        "view": view,
        "size": size,
        "trained_size": checkpoint["size"],
        "hunger_grace_steps": Rewards(**checkpoint["rewards"]).hunger_grace_steps,
        "actions": ",".join(ACTIONS),
        "weights_sha256": weights_digest(checkpoint),
        "input_layout": input_layout(view),
    }
    facts |= network.architecture.fixed
    if "algorithm" in checkpoint:
        facts["algorithm"] = checkpoint["algorithm"]
    if "learned_seeds" in checkpoint:
        facts["learned_seeds"] = " ".join(map(str, checkpoint["learned_seeds"]))
    return {name: str(value) for name, value in facts.items()}
