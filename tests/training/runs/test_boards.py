"""Odd boards, and several boards at once."""

import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from stages.formats.curriculum import StagePhase
from tests.support.commands import run, succeed
from tests.support.folders import edit_json
from tests.training.algorithms.small import changed, learner_of, saved, train, weights
from training import load_policy
from training.monitoring import Unwatched
from training.policies.names import find_policy
from training.runs.phase.description import read_run

BC = "train --stage 5 --phase bc --recipe fast --rounds 1"


def test_a_run_that_began_with_the_stand_in_keeps_it(script):
    succeed(f"{BC} --set snake.teacher=tree")
    edit_json(StagePhase(5, "bc").run, lambda stored: stored.update(revision=1))
    succeed(BC)
    assert [one["spec"].settings.snake.teacher for one in script.opened] == ["tree", "cycle"]


@pytest.mark.parametrize(
    ("flags", "network"),
    [("", "compact2"), ("--inherit pretrained:10", "compact2"), ("--set snake.network=compact", "compact")],
)
def test_an_odd_board_gets_the_newer_view_unless_the_older_is_named(script, flags, network):
    succeed(f"{BC} {flags}")
    assert read_run(StagePhase(5, "bc")).network == network


def test_widened_weights_play_an_even_board_as_they_did():
    parent, boards = find_policy("pretrained:10").weights(), Boards.new(Rules(10, 99), range(20))
    child = learner_of("fast", "bc", parent, snake={"network": "compact2"}).policy
    assert torch.allclose(child.logits(boards), load_policy(parent).logits(boards), atol=1e-4)


@pytest.mark.parametrize("recipe", ["fast", "vision"])
@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_one_network_learns_from_several_boards_and_resumes(recipe, phase, tmp_path):
    several = {"snake": {"more_sizes": "5..6"}}
    learner, learned = learner_of(recipe, phase, **several), set()
    before = weights(learner.network)
    learner.network.extractor.register_forward_hook(
        lambda module, inputs, output: learned.update([inputs[0].shape[-1]] * output.requires_grad)
    )
    (*_, last) = train(learner)
    assert changed(before, learner.network)
    assert learned == ({4, 5, 6} if recipe == "vision" else {374})
    evaluation = learner.evaluate(Unwatched())
    assert (evaluation.summary.games, {game.rules.size for game in evaluation.recorded}) == (15, {4})
    resumed = learner_of(recipe, phase, resume=saved(learner, tmp_path / "a.pt"), **several)
    assert train(resumed)[-1].episode == 2 * last.episode


def test_bad_sizes_are_refused():
    assert "5..9,12" in run(f"{BC} --set snake.more_sizes=big").refusal
    assert "from 4 to 64" in run(f"{BC} --set snake.more_sizes=3..6").refusal
