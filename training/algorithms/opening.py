"""Making a learner: new, inheriting from a parent, or resumed."""

import ctypes
import logging
import platform
from pathlib import Path

import numpy as np
import torch

from rollouts.game.lookahead import look_ahead
from rollouts.game.masked import play_meals
from rollouts.game.teachers.base import survey
from stages.errors import BadParameter, MissingData
from training.algorithms.bc import BcLearner
from training.algorithms.cloning import CloneLearner
from training.algorithms.contracts import RunSpec
from training.algorithms.games import play_teacher_games, staggered_starts
from training.algorithms.learner import Learner
from training.algorithms.ppo.learner import PpoLearner
from training.monitoring import Unwatched
from training.policies.checkpoints import Checkpoint, architecture_in, read_checkpoint
from training.policies.devices import choose_device, make_repeatable
from training.policies.networks.base import Architecture, Network, architecture_of
from training.policies.networks.compact import widened
from training.policies.networks.layers import SMALL_WEIGHTS, USUAL_WEIGHTS, rescale, start_small
from training.policies.players import compiled_player, perceptron_of

logger = logging.getLogger(__name__)

LEARNERS: dict[str, type[Learner]] = {"bc": BcLearner, "ppo": PpoLearner}
TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # mallopt's names for its options
MEGABYTE = 2**20


def open_learner(spec: RunSpec, *, parent: Path | None = None, resume: Path | None = None) -> Learner:
    """A parent gives its weights only. A resume gives everything, and then `parent` is not read."""
    source = resume or parent
    architecture = architecture_of(spec.settings.snake.network, spec.settings.vit, spec.size)
    checkpoint = _read_matching(source, architecture) if source else None
    random = np.random.default_rng([spec.seed, spec.size, list(LEARNERS).index(spec.phase)])
    device = choose_device(spec.settings.snake.device, architecture, spec.size)
    make_repeatable(device)
    keep_freed_memory()
    torch.manual_seed(int(random.integers(2**63)))
    network = Network(architecture)
    if checkpoint:
        network.load_state_dict(checkpoint["weights"], strict=True)
    if spec.settings.snake.small_start and not resume:
        _scale_for(spec.phase, network, is_new=checkpoint is None)
    kind = CloneLearner if spec.demos else LEARNERS[spec.phase]
    learner, *others = (kind(share, network.to(device), random) for share in spec.shares())
    for other in others:
        learner.lead(other)
    if resume and checkpoint:
        _restore(learner, checkpoint, resume)
    _compile_the_game(learner)
    in_bf16 = ", in bf16" if learner.bf16 else ""
    logger.info("Training the %s network on the device %s%s.", architecture.name, device.type, in_bf16)
    return learner


def _scale_for(phase: str, network: Network, is_new: bool) -> None:
    """PPO freezes batch norm, and its first step on small weights would then wreck the policy."""
    if phase == "bc" and is_new:
        start_small(network)
    else:
        rescale(network, SMALL_WEIGHTS if phase == "bc" else USUAL_WEIGHTS)


def _compile_the_game(learner: Learner) -> None:
    """Use each compiled loop once. On a first run that takes seconds, which a stop must not wait for."""
    rules, spare_random = learner.spec.settings.snake.rules(learner.spec.size, 1), np.random.default_rng(0)
    games = play_teacher_games(learner.teacher, rules, 1, spare_random, Unwatched())
    boards = staggered_starts(games, 1, spare_random)
    learner.network.architecture.view.observe(boards)
    if player := compiled_player(learner.network):
        player(boards.take(np.arange(1)))
    if learner.spec.phase == "ppo" and learner.spec.settings.ppo.guided:
        survey(boards, learner.teacher)
    if isinstance(learner, PpoLearner) and (lookahead := learner.model.lookahead):
        layers = perceptron_of(learner.network) or ()
        look_ahead(layers, 1, lookahead.prices, boards)
        play_meals(layers, 1, boards)


def _read_matching(path: Path, wanted: Architecture) -> Checkpoint:
    checkpoint = read_checkpoint(path)
    held = architecture_in(checkpoint)
    if (held.name, wanted.name) == ("compact", "compact2"):
        return checkpoint | {"weights": widened(checkpoint["weights"])}
    if (held.name, held.vit) != (wanted.name, wanted.vit):
        other = "one of this shape" if held.name == wanted.name else wanted.name
        raise BadParameter(
            "network_mismatch",
            f"{path} holds the {held.name} network, not {other}. "
            'To train another network, start BC with "inherit none".',
        )
    return checkpoint


def _restore(learner: Learner, checkpoint: Checkpoint, path: Path) -> None:
    spec = learner.spec
    refusal = MissingData(
        "checkpoint_damaged", f"Cannot resume from {path}: it holds no {spec.phase} run of stage {spec.size}."
    )
    if (checkpoint["size"], checkpoint.get("phase")) != (spec.size, spec.phase):
        raise refusal
    try:
        learner.restore(checkpoint)
    except (KeyError, TypeError, ValueError, RuntimeError) as failure:
        raise refusal from failure


def keep_freed_memory() -> None:
    """glibc returns a step's activations to the system, and faulting them in again is a sixth of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(MMAP_THRESHOLD, 32 * MEGABYTE)  # the most that it takes
        mallopt(TRIM_THRESHOLD, 512 * MEGABYTE)
