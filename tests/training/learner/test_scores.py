"""What a learner's eval plays, and the labels of a policy that is kept to safe moves."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.teachers.cycle import CycleTeacher
from rollouts.game.terms import RIGHT
from tests.support.games import teacher_games
from tests.training.algorithms.small import collected, learner_of, saved, spec_of, train
from training import load_policy, pretrained
from training.algorithms.optimization import Schedule
from training.algorithms.ppo import collector
from training.evaluation.scoring import failed_openings
from training.learner.start import open_learner
from training.learner.teachers import MaskedTeacher
from training.monitoring import Unwatched
from training.policies.policy import Policy
from training.registry import teacher_for
from training.settings.phase import PHASE_SETTINGS

SHIPPED = pretrained.find("pretrained:10").checkpoint


class PlainCycle(Policy):
    """It takes no shortcut, and so needs about 2,500 steps on 10×10."""

    def decide(self, boards):
        teacher = CycleTeacher(boards.size)
        costs = []
        for move in range(3):
            trial = boards.take(np.arange(len(boards)))
            trial.step(np.full(len(boards), move))
            costs.append(teacher.distances(boards)[np.arange(len(boards)), trial.games["head"]])
        plain = np.where(teacher.safe_moves(boards), np.transpose(costs), np.inf).argmin(axis=1)
        return np.where(boards.games["length"] > 3, plain, teacher.best_moves(boards)), None


class Circling(Policy):
    def decide(self, boards):
        return np.full(len(boards), RIGHT), None


@pytest.mark.parametrize("recipe", ["standard", "fast"])
def test_a_score_comes_from_whole_games_though_the_recorded_ones_are_cut(recipe):
    learner = learner_of(recipe, "bc", size=10, snake={"ranking_games": 3}, eval_max_steps=2048)
    policy = PlainCycle()
    policy.rewards, learner.evaluators = (
        learner.policy.rewards,
        [replace(learner.evaluators[0], policy=policy)],
    )
    evaluation = learner.evaluate(Unwatched())
    assert {(game.end_reason, game.steps) for game in evaluation.recorded} == {("step_cap", 2048)}
    assert (evaluation.summary.wins, evaluation.summary.coverage) == (3, 1.0)
    assert evaluation.summary.steps_to_win > 2048


def test_only_a_checkpoint_that_wins_every_game_plays_openings():
    snake = {"ranking_games": 2, "ranking_openings": 30}
    winner, untrained = (learner_of("fast", "bc", parent, size=10, snake=snake) for parent in (SHIPPED, None))
    summary = winner.evaluate(Unwatched()).summary
    assert (summary.openings, summary.openings_failed) == (30, 0)
    assert untrained.evaluate(Unwatched()).summary.openings is None


def test_an_opening_fails_if_the_snake_starves_or_crashes_while_it_is_short():
    assert failed_openings(Circling(), 6, range(20)) == 20
    assert failed_openings(load_policy("teacher:tree"), 6, range(20)) == 0


@pytest.mark.parametrize("name", ["pretrained:10", "bot:greedy"])
def test_labels_are_the_policys_own_among_the_planners_safe_moves(name):
    [game] = teacher_games(10, 3000, 1)
    boards, policy = Boards.during(game, np.arange(game.steps)), load_policy(name)
    teacher = MaskedTeacher(policy, teacher_for("tree", 10))
    labels, safe, own = teacher.labels(boards), teacher.safe_moves(boards), policy.decide(boards)[0]
    np.testing.assert_allclose(labels.sum(axis=1), 1, rtol=1e-5)
    assert not labels[~safe].any()
    allowed = safe[np.arange(len(own)), own]
    assert (labels.argmax(axis=1) == own)[allowed].all()
    assert ((labels > 0.1) & (labels < 0.9)).any() == (name == "pretrained:10" or not allowed.all())


@pytest.mark.slow
def test_ppos_reward_a_step_is_that_of_whole_games_though_the_lookahead_stops_at_meals():
    big = {"rollout_steps": 1024, "environments": 128, "episodes_per_train": 6, "minibatch_size": 2048}
    learner = learner_of("fast", "ppo", SHIPPED, size=10, lr=0.0, lookahead_fit_share=0.0, **big)
    assert train(learner)[0].values["reward_mean"] == pytest.approx(99 / 940, rel=0.1)


def test_the_learning_rate_is_held_and_then_falls():
    rates = [Schedule(4, 2, 1.0, 0.5, 0.2, passes_done).learning_rate for passes_done in (0, 4, 6, 8, 99)]
    assert rates == pytest.approx([1.0, 1.0, 0.6, 0.2, 0.2])


def test_a_small_start_changes_only_the_convolutions_that_a_batch_norm_follows():
    usual, small = (learner_of("standard", "bc", snake={"small_start": on}).network for on in (False, True))
    pairs = zip(usual.named_parameters(), small.parameters(), strict=True)
    changed = [weight for (_, before), weight in pairs if not torch.equal(before, weight)]
    assert [weight.shape[2:] for weight in changed] == [(3, 3)] * 10
    assert max(weight.std() for weight in changed) < 0.006


def test_ppo_scales_them_up_again_and_plays_as_its_parent_did(tmp_path):
    bc = learner_of("standard", "bc")
    train(bc)
    ppo = learner_of("standard", "ppo", saved(bc, tmp_path / "bc.pt"))
    boards = Boards.new(bc.policy.whole_game_rules(4), range(8))
    torch.testing.assert_close(ppo.policy.logits(boards), bc.policy.logits(boards), atol=1e-4, rtol=0)
    spreads = [weight.std().item() for weight in ppo.network.parameters() if weight.shape[2:] == (3, 3)]
    assert spreads == pytest.approx([0.07] * 10, rel=0.05)


def test_one_game_collects_the_same_steps_in_onnx_as_in_torch(monkeypatch):
    narrow = {"vit.channels": 4, "vit.blocks": 0, "vit.width": 8, "vit.layers": 1, "vit.heads": 2}
    spec, buffers = spec_of("standard", "ppo", rollout_steps=40), []
    for steps_worth_an_export in (1, 41):
        monkeypatch.setattr(collector, "STEPS_WORTH_AN_EXPORT", steps_worth_an_export)
        learner = open_learner(
            replace(
                spec, settings=PHASE_SETTINGS.apply({"ppo.hard_position_share": 0} | narrow, spec.settings)
            )
        )
        torch.nn.init.ones_(learner.network.value_head.weight[:, :4])
        torch.manual_seed(0)
        buffers.append(collected(learner, 40))
    for name in ("actions", "advantages", "log_probabilities", "returns"):
        np.testing.assert_allclose(*(getattr(buffer, name) for buffer in buffers), atol=1e-4)
    assert (buffers[0].advantages != buffers[0].returns).any()
