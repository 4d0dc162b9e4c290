"""Making a learner: new, inheriting from a parent, or resumed."""

import ctypes
import logging
import platform
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.seeds import RANGE_BITS
from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.terms import PhaseName
from training.algorithms.base import Algorithm, Setup
from training.algorithms.plugged.algorithm import PluggedAlgorithm
from training.algorithms.sampling.starts import play_teacher_games, staggered_starts
from training.learner.build import build_bc
from training.learner.learner import Learner
from training.learner.spec import RunSpec
from training.learner.teachers import teacher_of
from training.monitoring import Unwatched
from training.policies.checkpoints import Checkpoint, architecture_in, learned_seeds_in, read_checkpoint
from training.policies.devices import choose_device, make_repeatable, micro_batch_for, trains_in_bf16
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Architecture, Network, architecture_of
from training.policies.networks.compact import widened
from training.policies.networks.layers import SMALL_WEIGHTS, USUAL_WEIGHTS, rescale, start_small
from training.policies.outside.parts import not_registered, part_named
from training.policies.players import compiled_player
from training.registry import TABLES
from training.settings.phase import NO_TEACHER, PHASE_SETTINGS, Settings
from training.settings.plugged import fixed_by_weights

logger = logging.getLogger(__name__)

# Several boards divide these between them.
DIVIDED = (
    *("bc.train_rollout_count", "bc.student_samples", "bc.student_games"),
    *("ppo.environments", "ppo.rollout_steps", "ppo.value_warmup_steps"),
)
TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # mallopt's names for its options
MEGABYTE = 2**20


def open_learner(spec: RunSpec, *, parent: Path | None = None, resume: Path | None = None) -> Learner:
    """A parent gives its weights only. A resume gives everything, and then `parent` is not read."""
    source = resume or parent
    architecture = architecture_for(spec.settings, spec.phase, spec.size)
    checkpoint = _read_matching(source, architecture) if source else None
    random = np.random.default_rng([spec.seed, spec.size, ("bc", "ppo").index(spec.phase)])
    device = choose_device(spec.settings.snake.device, architecture, spec.size)
    make_repeatable(device)
    keep_freed_memory()
    torch.manual_seed(int(random.integers(2**63)))
    network = Network(architecture)
    if checkpoint:
        network.load_state_dict(checkpoint["weights"], strict=True)
    if spec.settings.snake.small_start and not resume:
        _scale_for(spec.phase, network, is_new=checkpoint is None)
    setups = setups_of(spec, network.to(device), random)
    learner = Learner(spec, setups, _algorithm(setups))
    learner.policy.learned_seeds = _learned_seeds(spec, checkpoint)
    if resume and checkpoint:
        _restore(learner, checkpoint, resume)
    _compile_the_game(setups[-1])
    in_bf16 = ", in bf16" if setups[-1].bf16 else ""
    logger.info("Training the %s network on the device %s%s.", architecture.name, device.type, in_bf16)
    return learner


def architecture_for(settings: Settings, phase: PhaseName, size: int) -> Architecture:
    """It refuses settings that name a plug-in which is not loaded, since the run would go without it."""
    for key in filter(settings.plug_ins.get, settings.plug_ins):
        name = key.rpartition(".")[0]
        if not any(name in table for table in TABLES.values()):
            raise not_registered(f"The plug-in {name!r}")
    fixed = fixed_by_weights(settings, phase)
    architecture = architecture_of(settings.snake.network, settings.vit, size, fixed)
    for other in settings.snake.sizes(size):
        architecture.check_serves(other)
    return architecture


def _algorithm(setups: list[Setup]) -> Algorithm:
    if setups[-1].phase == "bc":
        return build_bc(setups)
    part = part_named("algorithm", setups[-1].settings.snake.algorithm)
    return resolve_name(part.code)(setups) if isinstance(part.code, str) else PluggedAlgorithm(part, setups)


def setups_of(spec: RunSpec, network: Network, random: np.random.Generator) -> list[Setup]:
    """One for each board, the stage's own last."""
    snake, whole, setups = spec.settings.snake, PHASE_SETTINGS.flatten(spec.settings), []
    sizes = snake.sizes(spec.size)
    share = PHASE_SETTINGS.apply({key: -(-whole[key] // len(sizes)) for key in DIVIDED}, spec.settings)
    bf16 = trains_in_bf16(snake.precision, network.architecture, network.device)
    policy = NetworkPolicy(network, spec.size, snake.rules(spec.size, "auto").rewards)
    for size in reversed(sizes):
        fitting = micro_batch_for(network.architecture, size, network.device)
        micro_batch = fitting if snake.micro_batch == "auto" else snake.micro_batch
        teacher = teacher_of(spec, size)
        setups.append(Setup(size, spec.phase, share, policy, teacher, random, micro_batch, bf16, spec.demos))
    return setups


def _learned_seeds(spec: RunSpec, start: Checkpoint | None) -> frozenset[int]:
    """Only those beyond the range for training could come up in a score."""
    own = {game.seed for game in spec.demos if game.seed >> RANGE_BITS}
    return learned_seeds_in(start or {}).union(own, spec.teacher.learned_seeds if spec.teacher else ())


def _scale_for(phase: str, network: Network, is_new: bool) -> None:
    """PPO freezes batch norm, and its first step on small weights would then wreck the policy."""
    if phase == "bc" and is_new:
        start_small(network)
    else:
        rescale(network, SMALL_WEIGHTS if phase == "bc" else USUAL_WEIGHTS)


def _compile_the_game(setup: Setup) -> None:
    """Use each compiled loop once. On a first run that takes seconds, which a stop must not wait for."""
    spare_random = np.random.default_rng(0)
    boards = Boards.new(setup.rules(1), [0])
    if setup.settings.snake.teacher != NO_TEACHER:
        games = play_teacher_games(setup.teacher, boards.rules, 1, spare_random, Unwatched())
        boards = staggered_starts(games, 1, spare_random)
    setup.view.observe(boards)
    player = compiled_player(setup.network)
    if player:
        player(boards)


def _read_matching(path: Path, wanted: Architecture) -> Checkpoint:
    checkpoint = read_checkpoint(path)
    held = architecture_in(checkpoint)
    if held.fixed != wanted.fixed:
        key = min(key for key in {*held.fixed, *wanted.fixed} if held.fixed.get(key) != wanted.fixed.get(key))
        has = f"{key}={held.fixed[key]}" if key in held.fixed else f"another {key}"
        raise BadParameter(
            "network_mismatch", f'{path} was trained with {has}: keep that, or "inherit none".'
        )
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
    except SnakeLabError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError) as failure:
        raise refusal from failure


def keep_freed_memory() -> None:
    """glibc returns a step's activations to the system, and faulting them in again is a sixth of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(MMAP_THRESHOLD, 32 * MEGABYTE)  # the most that it takes
        mallopt(TRIM_THRESHOLD, 512 * MEGABYTE)
