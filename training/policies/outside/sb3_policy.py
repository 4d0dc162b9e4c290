"""A Stable-Baselines3 model as a player. Loading one unpickles it, and so runs code."""

import inspect
import io
import warnings
from pathlib import Path
from typing import Any

import cloudpickle
import torch
from gymnasium.spaces import Discrete
from stable_baselines3.common.save_util import load_from_zip_file

from rollouts.game.boards import Boards
from rollouts.game.env import view_with_shape
from rollouts.game.playing import Decision
from rollouts.game.terms import ACTIONS
from rollouts.game.views.base import Observations
from stages.errors import BadParameter, MissingData
from stages.storage import files
from training.extras import import_extra
from training.policies.outside.base import ModelPolicy


class Sb3Policy(ModelPolicy):
    """`network` is a model's `policy`. One that was trained with masks plays with them."""

    def __init__(self, name: str, network: Any) -> None:
        super().__init__(name)
        if network.action_space != Discrete(len(ACTIONS)):
            raise BadParameter(
                "bad_policy", f"{name} acts in {network.action_space}, and Snake in Discrete(3)."
            )
        if hasattr(network, "lstm_actor"):
            raise BadParameter(
                "bad_policy", f"{name} is recurrent, and a policy here sees one position at a time."
            )
        self.view, self.only_size = view_with_shape(network.observation_space.shape or ())
        self.size, self._network = self.only_size, network
        self.assisted = "action_masks" in inspect.signature(network.predict).parameters

    @classmethod
    def read(cls, name: str, path: Path) -> "Sb3Policy":
        """Only its policy is built, so that every algorithm is loaded in the same way."""
        content = io.BytesIO(files.read_bytes(path))
        try:
            with warnings.catch_warnings(action="ignore"), torch.random.fork_rng(devices=[]):
                data: Any
                data, parameters, _ = load_from_zip_file(content, device="cpu")
                spaces = data["observation_space"], data["action_space"]
                network = data["policy_class"](*spaces, lambda progress: 0.0, **data["policy_kwargs"])
            network.load_state_dict(parameters["policy"])
        except ModuleNotFoundError as error:
            if str(error.name).startswith("sb3_contrib"):
                import_extra("sb3_contrib", "sb3-contrib")
            raise BadParameter(
                "bad_policy", f"{name} needs the module {error.name}, which cannot be imported."
            ) from error
        except Exception as error:  # a foreign file can fail the unpickler in any way
            message = (
                f"Cannot load {name}: it is cut short, or not what a Stable-Baselines3 model's `save` wrote."
            )
            raise MissingData("checkpoint_damaged", message) from error
        return cls(name, network)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.name, cloudpickle.dumps(self._network))  # its classes may be a script's own

    @torch.no_grad()
    def infer(self, observations: Observations, boards: Boards) -> Decision:
        network, masks = self._network, {"action_masks": boards.action_masks()} if self.assisted else {}
        if not hasattr(network, "get_distribution"):  # a Q-network has no probabilities
            return network.predict(observations, deterministic=True)[0], None
        network.set_training_mode(False)
        shares = network.get_distribution(network.obs_to_tensor(observations)[0], **masks).distribution.probs
        return shares.argmax(dim=1).cpu().numpy(), shares.cpu().numpy()


def _unpickled(name: str, network: bytes) -> Sb3Policy:
    return Sb3Policy(name, cloudpickle.loads(network))
