import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from tests.training.algorithms.small import a_log, learner_of, setup_of, train
from training.algorithms.losses.base import Batch
from training.algorithms.losses.handovers import build
from training.algorithms.sampling.strangers import LONGEST, Strangers
from training.monitoring import Progress, Unwatched
from training.registry import teacher_for


def test_strangers_hand_over_live_snakes_of_many_lengths_off_the_streets():
    strangers = Strangers(np.random.default_rng(0))
    *_, boards = (strangers.positions(Rules(16, 10**6), 200) for _ in range(8))
    lengths = boards.games["length"]
    assert not boards.finished.any()
    assert lengths.min() < 10 and 40 < lengths.max() <= LONGEST
    assert teacher_for("streets", 16).is_astray(boards).mean() > 0.9


def test_bc_takes_over_their_positions_in_its_share_of_the_games():
    astray = []
    for share in (0.0, 0.5):
        learner = learner_of("fast", "bc", size=8, handover_share=share)
        train(learner)
        dagger = learner.algorithm.lessons[0].dagger
        [first, *_] = dagger.collect(None, Progress(Unwatched(), "collecting", 1), a_log())
        astray.append(dagger.teacher.is_astray(first.boards)[16:].mean())
    assert astray[0] < 0.2 and astray[1] > 0.7


def test_the_loss_alone_teaches_the_teachers_way_back():
    setup = setup_of("fast", "ppo", size=8, rollout_steps=512)
    loss, steps = build(setup), torch.zeros(256, 3)
    loss.begin_cycle(Boards.new(setup.rules("auto"), [0]), Progress(Unwatched(), "collecting", 1), a_log())
    seen, _, best = loss._positions.draw(10**6, setup.random, steps.device)
    assert (setup.network(seen).argmax(dim=1) == best).float().mean() < 0.6
    optimizer = torch.optim.Adam(setup.network.parameters(), 3e-3)
    for _ in range(100):
        optimizer.zero_grad()
        loss(Batch(steps, steps, steps, setup.network), steps).backward()
        optimizer.step()
    assert (setup.network(seen).argmax(dim=1) == best).float().mean() > 0.95
