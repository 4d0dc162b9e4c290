"""Snake policies that need no training, and a game that one of them would not have lost."""

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import STRAIGHT, Rewards, Rules
from rollouts.stored import manual
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from training import load_policy
from training.policies.checkpoints import describe, network_of, read_checkpoint, save_tensors
from training.policies.networks.base import Network, architecture_of
from training.runs.phase.description import read_run
from training.settings.phase import VitSettings


def save_untrained(path, size=4, network="compact"):
    torch.manual_seed(0)
    shape = VitSettings(channels=4, blocks=1, width=8, layers=1, heads=2)
    save_tensors(path, describe(Network(architecture_of(network, shape)), size, Rewards()))
    return path


def _teach_to_turn_right(path):
    """A short snake that only turns right circles in safety, up to the step cap."""
    checkpoint = read_checkpoint(path)
    network = network_of(checkpoint)
    with torch.no_grad():
        network.policy_head.weight.zero_()
        network.policy_head.bias.copy_(torch.tensor([0.0, 0.0, 9.0]))
    save_tensors(path, checkpoint | {"weights": network.state_dict()})


def _straight_into_the_wall(rules, seed):
    batch = RolloutBatch(rules, [seed], record=1)
    while not batch.over:
        batch.advance(lambda boards: (np.array([STRAIGHT]), None))
    return batch.outcomes().recorded[0]


def store_a_lost_game():
    """Into the mock data's Stage 10 BC: a game that runs into the wall. Returns its id and last step."""
    folder, best = StagePhase(10, "bc"), checkpoints.find(StagePhase(10, "bc"), "best")
    _teach_to_turn_right(best.file())
    rules, policy = Rules(10, max_steps=40), load_policy(best.file())
    for seed in range(100):
        game = _straight_into_the_wall(rules, seed)
        before_the_wall = Boards.during(game, [game.steps - 1])
        while not before_the_wall.finished[0]:
            before_the_wall.step(policy.decide(before_the_wall)[0])
        if game.steps > 3 and before_the_wall.games["steps"][0] == rules.max_steps:
            break
    generation = manual.next_generation(folder, best.id)
    manual.store_set(folder, read_run(folder).run_id, best.id, [game], generation)
    return f"{best.id}-1", game.steps - 1
