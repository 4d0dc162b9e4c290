import numpy as np
import pytest
import torch

from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import Rules
from stages.errors import TrainingFailed
from tests.training.algorithms.small import StopDuring, a_log, changed, learner_of, train, weights
from training.algorithms.losses.safety import safety_loss
from training.evaluation.scoring import evaluate_policy
from training.monitoring import Unwatched
from training.registry import teacher_for


@pytest.mark.slow
def test_a_few_seconds_of_cloning_fill_a_small_board():
    brief = {"budget_rounds": 1, "episodes_per_train": 10, "optimizer": "adamw", "handover_share": 0}
    learner = learner_of("fast", "bc", size=6, student_samples=4096, batch_size=128, **brief)
    assert evaluate_policy(learner.policy, 6, games=100, seed=0)["wins"] == 0
    train(learner)
    assert evaluate_policy(learner.policy, 6, games=100, seed=0)["wins"] >= 80


def test_the_vit_fits_its_lessons_and_leaves_the_value_head_alone():
    learner = learner_of("standard", "bc", episodes_per_train=20, batch_size=12, lr=3e-3, student_samples=0)
    before = weights(learner.network)
    losses = [episode.values["bc_loss"] for episode in train(learner)]
    assert losses[-1] < losses[0] / 2
    assert set(before) - changed(before, learner.network) == {"value_head.weight", "value_head.bias"}


def test_each_pass_is_an_episode_and_the_last_ends_the_round():
    learner, reported = learner_of("fast", "bc", episodes_per_train=3), []
    assert [learner.train_round(Unwatched(), reported.append).episode for _ in range(2)] == [3, 6]
    assert [getattr(result, "episode", "games") for result in reported] == ["games", 1, 2, "games", 4, 5]
    assert (learner.counters.rounds, reported[3].episode_start) == (2, 4)


def test_micro_batches_give_the_gradient_of_the_whole_batch():
    learners = [
        learner_of("fast", "bc", snake={"micro_batch": size}, student_samples=0, optimizer="adamw")
        for size in (4, 1000)
    ]
    losses = [[episode.values["bc_loss"] for episode in train(learner)] for learner in learners]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
    torch.testing.assert_close(*(learner.network.policy_head.weight.grad for learner in learners))


def test_each_teacher_game_is_admitted_by_its_own_coverage():
    learner = learner_of("fast", "bc", train_rollout_count=6, train_rollout_max_steps=40)
    reported = []
    learner.train_round(Unwatched(), reported.append)
    batch = reported[0]
    assert (len(batch.games), batch.max_attempts) == (6, 30)
    assert batch.rejected > 0
    assert all(game.coverage >= 0.7 for game in batch.games)


def test_with_no_game_admitted_the_message_names_both_settings():
    learner = learner_of("standard", "bc", train_rollout_max_steps=3)
    with pytest.raises(TrainingFailed, match=r"None of 5 .*BC_TRAIN_ROLLOUT_MAX_STEPS.*MIN_ROLLOUT_COVERAGE"):
        train(learner)


def test_a_long_game_is_subsampled_but_keeps_its_opening():
    teacher, match = teacher_for("tree", 10), RolloutBatch(Rules(10, 2048), [0], record=1)
    while not match.over:
        match.advance(lambda boards: (teacher.best_moves(boards), None))
    [board] = learner_of("fast", "bc", size=10, samples_per_game=50).algorithm.lessons
    dataset = board.source.sampled(match.outcomes().recorded, a_log())
    steps = dataset.boards.games["steps"]
    assert (len(set(steps)), steps[:4].tolist(), steps[-1] > 800) == (50, [0, 1, 2, 3], True)
    assert (dataset.best == teacher.best_moves(dataset.boards)).all()


def test_the_safety_term_counts_all_safe_moves_together():
    probabilities, safe = torch.tensor([[0.5, 0.3, 0.2]]), torch.tensor([[True, False, True]])
    assert safety_loss(probabilities.log(), safe, margin=0) == pytest.approx(-np.log(0.7))
    assert safety_loss(probabilities.log(), safe, margin=np.log(2)) == pytest.approx(-np.log(0.7 / 1.3))


def test_the_learning_rate_falls_to_its_floor_and_stays_there():
    learner = learner_of("fast", "bc", budget_rounds=2, episodes_per_train=1, lr=0.01, final_lr_share=0.1)
    rates = [train(learner) and learner.algorithm.optimizer.adamw.param_groups[0]["lr"] for _ in range(4)]
    assert rates == pytest.approx([0.01, 0.0055, 0.001, 0.001])


@pytest.mark.parametrize("activity", ["collecting", "training"])
def test_a_stop_before_the_first_update_makes_no_episode(activity):
    learner, monitor = learner_of("fast", "bc", snake={"micro_batch": 2}), StopDuring(activity)
    assert (train(learner, monitor=monitor), monitor.reports_since, learner.counters.episode) == ([], 0, 0)


def test_a_stop_ends_the_round_at_once_with_a_partial_episode():
    learner, monitor = learner_of("fast", "bc", snake={"micro_batch": 2}), StopDuring("training", reports=5)
    (episode,) = train(learner, monitor=monitor)
    assert (episode.episode, episode.partial, episode.step_count) == (1, True, 6)
    assert (monitor.reports_since, learner.counters.rounds) == (0, 0)


def test_a_diverging_run_fails_before_it_spoils_the_weights():
    learner = learner_of("fast", "bc", lr=1e30)
    with pytest.raises(TrainingFailed, match="learning rate"):
        train(learner)


@pytest.mark.parametrize(
    ("recipe", "wins", "outgrown"), [("fast", 12, True), ("fast", 11, False), ("vision", 16, False)]
)
def test_weights_have_outgrown_it_if_they_win_three_games_in_four(recipe, wins, outgrown):
    assert learner_of(recipe, "bc", size=30).has_outgrown(16, wins) is outgrown
