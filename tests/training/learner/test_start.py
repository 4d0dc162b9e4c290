import numpy as np
import pytest
import torch

from stages.errors import BadParameter, MissingData
from tests.training.algorithms.small import StopDuring, changed, learner_of, saved, train, weights
from training.evaluation.scoring import eval_seeds
from training.learner.spec import Counters
from training.monitoring import Unwatched

EVERY_LEARNER = [(recipe, phase) for recipe in ("fast", "standard") for phase in ("bc", "ppo")]


def trained(recipe, phase, seed):
    learner = learner_of(recipe, phase, seed=seed)
    train(learner, rounds=2)
    return learner


@pytest.mark.parametrize(("recipe", "phase"), EVERY_LEARNER)
def test_the_same_seed_and_rounds_give_the_same_weights(recipe, phase):
    first, second = trained(recipe, phase, seed=1), trained(recipe, phase, seed=1)
    assert type(first.algorithm.optimizer.adamw) is torch.optim.AdamW
    assert not changed(weights(first.network), second.network)


def test_another_seed_gives_other_weights():
    assert changed(weights(trained("fast", "bc", seed=1).network), trained("fast", "bc", seed=2).network)


@pytest.mark.parametrize(("recipe", "phase"), EVERY_LEARNER)
def test_a_resume_restores_all_that_was_saved(recipe, phase, tmp_path):
    learner = trained(recipe, phase, seed=0)
    before = learner.snapshot()
    after = learner_of(recipe, phase, resume=saved(learner, tmp_path / "saved.pt")).snapshot()
    assert after["counters"] == before["counters"]
    assert after["training"].pop("random") == before["training"].pop("random")
    assert before["training"]["optimizer"]
    torch.testing.assert_close(after["training"], before["training"], atol=0, rtol=0)
    torch.testing.assert_close(after["weights"], before["weights"], atol=0, rtol=0)


def test_with_no_game_in_progress_a_resumed_run_equals_an_unbroken_one(tmp_path):
    unbroken = learner_of("fast", "bc", student_samples=0)
    train(unbroken)
    resumed = learner_of("fast", "bc", student_samples=0, resume=saved(unbroken, tmp_path / "saved.pt"))
    assert train(resumed) == train(unbroken)
    assert not changed(weights(unbroken.network), resumed.network)


def test_a_resume_goes_on_with_the_warm_up_where_it_stopped(tmp_path):
    changes = {"value_warmup_steps": 48, "value_warmup_epochs": 1}
    learner = learner_of("fast", "ppo", **changes)
    train(learner, monitor=StopDuring("warming_up", reports=21))
    (episode,) = train(learner_of("fast", "ppo", resume=saved(learner, tmp_path / "saved.pt"), **changes))
    assert (episode.episode, episode.step_count) == (2, 16 + 16)


def test_a_snapshot_is_not_changed_by_more_training():
    learner = trained("fast", "bc", seed=0)
    snapshot, before = learner.snapshot(), weights(learner.network)
    train(learner)
    torch.testing.assert_close(snapshot["weights"], before, atol=0, rtol=0)


@pytest.mark.parametrize("recipe", ["fast", "standard"])
def test_a_larger_stage_inherits_every_weight_and_nothing_else(recipe, tmp_path):
    parent = trained(recipe, "ppo", seed=0)
    unscaled = {"small_start": False}
    child = learner_of(recipe, "bc", size=7, snake=unscaled, parent=saved(parent, tmp_path / "parent.pt"))
    assert not changed(weights(parent.network), child.network)
    assert (child.counters, child.algorithm.optimizer.state_dict()["optimizer"]) == (Counters(), {})
    assert train(child)[-1].episode == 2


def test_a_parent_with_another_network_is_refused_with_the_way_out(tmp_path):
    with pytest.raises(BadParameter, match="inherit none"):
        learner_of("standard", "bc", parent=saved(learner_of("fast", "bc"), tmp_path / "parent.pt"))


def test_a_checkpoint_of_another_phase_is_not_resumed(tmp_path):
    with pytest.raises(MissingData, match=r"other\.pt"):
        learner_of("fast", "ppo", resume=saved(learner_of("fast", "bc"), tmp_path / "other.pt"))


@pytest.mark.parametrize(("ranking_games", "games"), [(0, 5), (12, 12)])
def test_an_eval_records_five_games_and_is_ranked_by_the_fixed_ones(ranking_games, games):
    evaluation = learner_of("fast", "bc", snake={"ranking_games": ranking_games}).evaluate(Unwatched())
    assert [game.seed for game in evaluation.recorded] == eval_seeds(4, "bc", 0)
    assert evaluation.summary.games == games
    assert all(game.steps <= 8 for game in evaluation.recorded)


@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_a_round_that_a_stop_cut_short_is_finished_and_not_begun_again(phase, tmp_path):
    unbroken, stopped = (learner_of("fast", phase, episodes_per_train=3) for _ in range(2))
    monitor = Unwatched()
    monitor.stop_requested = lambda: stopped.algorithm.schedule.passes_done == 2
    episodes = train(stopped, monitor=monitor)
    resumed = learner_of("fast", phase, episodes_per_train=3, resume=saved(stopped, tmp_path / "saved.pt"))
    episodes += train(resumed)
    assert (resumed.counters.rounds, resumed.algorithm.schedule.passes_done) == (1, 3)
    assert sum(episode.step_count for episode in episodes) == sum(
        episode.step_count for episode in train(unbroken)
    )


@pytest.mark.parametrize("phase", ["bc", "ppo"])
def test_the_meter_shows_the_whole_round_and_never_goes_back(phase):
    warm_up = {"value_warmup_steps": 32} if phase == "ppo" else {}
    monitor, shares = Unwatched(), []
    monitor.report = lambda activity, done, total: shares.append(done / total)
    train(learner_of("fast", phase, episodes_per_train=4, **warm_up), monitor=monitor)
    assert shares == sorted(shares)
    assert shares[0] < 0.1 and shares[-1] > 0.9
    assert max(np.diff(shares)) < 0.2
