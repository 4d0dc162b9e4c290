"""Tries a phase's plug-ins on a few games, so that a mistake is refused before anything is stored."""

from collections.abc import Sequence

import numpy as np
import torch

from rollouts.game.terms import ACTIONS
from stages.terms import PhaseName
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch
from training.algorithms.losses.plugged import PluggedLoss
from training.algorithms.plugged.algorithm import PluggedAlgorithm
from training.algorithms.rewards import PaidBoards, reward_of
from training.algorithms.round_log import RoundLog
from training.algorithms.sampling.starts import restart_finished
from training.learner.spec import RunSpec
from training.learner.start import architecture_for, setups_of
from training.monitoring import Unwatched
from training.policies.networks.base import Network
from training.policies.outside.parts import sample_games
from training.registry import TEACHERS
from training.settings.phase import NO_TEACHER, PHASE_SETTINGS, Settings
from training.settings.plugged import plug_ins_of

MOVES = 32  # enough for some random games to eat, and some to die

_tried: set[tuple[object, ...]] = set()


def try_out(settings: Settings, phase: PhaseName, sizes: Sequence[int]) -> None:
    """The weights are made for the first of `sizes`, and must serve them all. The last is trained on."""
    parts = plug_ins_of(settings, phase)
    key = (settings, phase, *sizes, *parts)
    if key in _tried:  # an experiment plans each trial
        return
    if settings.snake.teacher not in (*TEACHERS, NO_TEACHER):  # a planner stands in for a policy
        settings = PHASE_SETTINGS.apply({"snake.teacher": "tree"}, settings)
    architecture = architecture_for(settings, phase, sizes[0])
    for size in sizes:
        architecture.check_serves(size)
    with torch.random.fork_rng(devices=[]):
        setups = setups_of(
            RunSpec(sizes[-1], phase, 0, settings), Network(architecture), np.random.default_rng(0)
        )
        _play(setups[-1])
        for part in parts:
            if part.kind == "algorithm":
                algorithm = PluggedAlgorithm(part, setups)
                if not part.is_sb3:  # whose first update is a whole rollout
                    algorithm.update(RoundLog(Unwatched(), lambda: None, lambda batch: None))
                algorithm.state_dict()
    _tried.add(key)


def _play(setup: Setup) -> None:
    parts, boards = plug_ins_of(setup.settings, setup.phase), sample_games(setup.rules("auto"))
    reward = reward_of(setup)
    for _ in range(MOVES):
        PaidBoards.of(boards, reward).step(setup.random.integers(len(ACTIONS), size=len(boards)))
        setup.view.observe(boards)
        restart_finished(boards, setup.random)
        setup.policy.decide(boards)  # which tries any skills
    observations = torch.from_numpy(setup.view.observe(boards))
    logits = setup.network(observations)
    for part in parts:
        if part.kind == "teacher":
            setup.teacher.best_moves(boards)
        if part.kind == "loss":
            loss = PluggedLoss(part, setup)
            loss(
                Batch(observations, logits, logits.log_softmax(dim=1), setup.network),
                torch.from_numpy(loss.targets(boards)),
            )
