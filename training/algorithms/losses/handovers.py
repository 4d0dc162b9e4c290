"""BC within PPO, on the way back to the streets from other players' positions.

Such games teach PPO itself little: their deaths drown the few steps that it is trying to save elsewhere.
"""

import math

import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy

from rollouts.game.boards import Boards
from rollouts.game.teachers.open_streets import StreetsTeacher
from training.algorithms.base import Setup
from training.algorithms.losses.base import Batch, Loss
from training.algorithms.losses.safety import safety_loss
from training.algorithms.round_log import RoundLog
from training.algorithms.sampling.replay_buffer import ReplayBuffer
from training.algorithms.sampling.strangers import Strangers
from training.algorithms.timing import SpeedTrial
from training.monitoring import Progress

SAFETY_WEIGHT = 4.0  # beside the cross-entropy with the teacher's move
USUAL_WAY, LONGEST_WAY = 24, 40  # samples from one game


class HandoverLoss(Loss):
    metric = "handover_loss"

    def __init__(self, setup: Setup, teacher: StreetsTeacher) -> None:
        self._setup, self._teacher, ppo = setup, teacher, setup.settings.ppo
        self._share, self._strangers = ppo.handover_share, Strangers(setup.random)
        self._samples = math.ceil(ppo.handover_share * ppo.rollout_steps * ppo.epochs)
        self._positions = ReplayBuffer(2 * self._samples)  # observations, safe moves and the teacher's

    def begin_cycle(self, boards: Boards, progress: Progress, log: RoundLog) -> None:
        """The student drives, with unsafe moves masked, as in DAgger."""
        setup, teacher = self._setup, self._teacher
        games = self._strangers.positions(boards.rules, math.ceil(self._samples / USUAL_WAY))
        for _ in range(LONGEST_WAY):
            progress.advance()
            games = games.take(np.flatnonzero(teacher.is_astray(games) & ~games.finished))
            if not len(games):
                break
            safe = teacher.safe_moves(games)
            self._positions.add(setup.view.observe(games), safe, teacher.best_moves(games))
            games.step(np.where(safe, setup.policy.logits(games).numpy(), -np.inf).argmax(axis=1))
            log.count_steps(len(games))

    def __call__(self, batch: Batch, targets: Tensor) -> Tensor:
        if not self._positions:
            return batch.logits.new_zeros(())
        count = math.ceil(self._share * len(targets))
        seen, safe, best = self._positions.draw(count, self._setup.random, targets.device)
        logits = batch.logits_of(seen)
        safety = safety_loss(logits, safe, self._setup.settings.snake.safety_margin)
        return self._share * (SAFETY_WEIGHT * safety + cross_entropy(logits, best))

    def seconds(self, trial: SpeedTrial, games: int, training: float) -> float:
        return self._share * self._setup.settings.ppo.rollout_steps * training


def build(setup: Setup) -> Loss | None:
    """BC has no need of it: DAgger's own games take over such positions."""
    is_wanted = setup.phase == "ppo" and setup.settings.ppo.handover_share
    return (
        HandoverLoss(setup, setup.teacher)
        if is_wanted and isinstance(setup.teacher, StreetsTeacher)
        else None
    )
