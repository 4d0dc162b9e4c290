"""What the loop does before its first success, and that a run from before all this goes on with it."""

import numpy as np
import pytest
import torch
from torch import nn

from tests.training.algorithms.rl_loop.environments import Corridor, Slope, settings_with
from tests.training.algorithms.rl_loop.test_trainer import journal
from training.algorithms.rl_loop.envs.cells import Grid, Scale
from training.evolve.trainer import AgentTrainer

pytestmark = pytest.mark.slow

QUICK = {
    "training.max_episodes": 60,
    "training.eval_interval": 10,
    "attribution.sample_size": 3,
    "environment.max_steps": 24,
    "effort.held_out_games": 8,
}
TO_THE_TOP = {"environment.success": "terminated"}


def trained(folder, env, changes=None, **options):
    trainer = AgentTrainer(folder, env=env, settings=settings_with(QUICK | (changes or {})), **options)
    trainer.train()
    trainer.conclude()
    return trainer


@pytest.mark.parametrize(
    ("env", "test"),
    [
        *[(env, "terminated") for env in ("Acrobot", "MountainCar")],
        *[(env, "positive_reward") for env in ("Taxi", "FrozenLake", "Blackjack", Slope())],
        ("CartPole", "survived"),
        ("CliffWalkingSlippery", "cliff_goal"),
    ],
)
def test_auto_chooses_the_task_s_own_test_and_the_stats_name_it(tmp_path, env, test):
    assert AgentTrainer(tmp_path, env=env).get_stats()["success_test"] == test


@pytest.mark.parametrize(("share", "found"), [(0, False), ("auto", True)])
def test_rare_starts_reach_a_goal_that_new_games_do_not(tmp_path, share, found):
    no_questions = {f"effort.{kind}": 0 for kind in ("explorations", "reflections")}
    trained(tmp_path, Slope(), TO_THE_TOP | no_questions | {"effort.rare_starts": share})
    assert any(game["succeeded"] for game in journal(tmp_path, "trajectories")) == found


def test_a_sparse_goal_is_learned_and_its_return_is_the_environment_s_own(tmp_path):
    stats = trained(tmp_path, Slope(), TO_THE_TOP).get_stats()
    assert (stats["unseen_rate_before"], stats["unseen_rate"]) == (0, 1)
    assert (stats["unseen_return_before"], stats["unseen_return"]) == (-24, -Slope.TOP)
    last = journal(tmp_path, "trajectories")[-1]
    assert last["env_return"] == -last["steps"]


def test_a_pole_that_stays_up_longer_is_the_best_before_any_success(tmp_path):
    changes = {"environment.max_steps": 500, "training.max_episodes": 20, "effort.explorations": 3}
    changes |= {"attribution.sample_size": 10, "effort.updates": 8, "learning.target_rate": 0.2}
    stats = trained(tmp_path, "CartPole", changes).get_stats()
    assert (stats["unseen_rate"], stats["doubtful_endings"]) == (0, 0) and stats["best_episode"]
    assert stats["unseen_return"] > stats["unseen_return_before"]
    assert "It earns a higher return: it is the new best." in (tmp_path / "questions.jsonl").read_text()


def test_endings_that_never_count_are_warned_of_once(tmp_path, caplog):
    stats = trained(tmp_path, Slope()).get_stats()
    assert stats["doubtful_endings"] > 0
    assert caplog.text.count("none passed the success test `positive_reward`") == 1


def test_a_test_that_has_passed_is_not_doubted(tmp_path, caplog):
    assert trained(tmp_path, Corridor(), {"training.max_episodes": 10}).get_stats()["doubtful_endings"] == 0
    assert "success test" not in caplog.text


def test_the_rare_positions_and_the_best_s_progress_survive_a_resume(tmp_path):
    trained(tmp_path, Slope(), {"training.max_episodes": 20})
    before = torch.load(tmp_path / "state.pt")
    AgentTrainer(tmp_path, env=Slope()).save()
    after = torch.load(tmp_path / "state.pt")
    assert after["rare"] == before["rare"] != []
    assert after["best"]["progress"]["cells"].equal(before["best"]["progress"]["cells"])


def test_a_policy_s_file_is_a_plain_network_on_raw_observations(tmp_path):
    trainer = trained(tmp_path, "CartPole", {"training.max_episodes": 10})
    layers = nn.Linear(4, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 2, bias=False)
    plain, seen = nn.Sequential(*layers), torch.linspace(-1, 1, 40).reshape(10, 4)
    plain.load_state_dict(torch.load(tmp_path / "policies" / "latest.pt")["weights"])
    torch.testing.assert_close(plain(seen), trainer.get_policy("latest").network(seen))


@pytest.mark.parametrize("width", [2, 40])
def test_cells_do_not_depend_on_a_feature_s_unit(width):
    sample = np.random.default_rng(0).normal(size=(500, width))
    sample[:, 0] = 7  # one that never changes
    cells, in_other_units = (Grid(Scale.of(one))(one) for one in (sample, sample / 1024))
    assert (cells == in_other_units).all() and 3 < len(set(cells)) < 400


def as_revision_1_saved_it(path, with_terms):
    """Its first layer was a plain one."""
    state = torch.load(path)
    del state["terms"]["revision"], state["rare"], state["best"]["progress"]
    del state["ledger"]["last_eval"]["mean_steps"]
    for name in ("effort.rare_starts", "effort.curriculum"):
        del state["terms"]["settings"][name]
    for name in ("return_before", "return_after", "successes", "early_failures", "new_game_rate"):
        del state["ledger"][name]
    for network in (state["optimizer"]["learner"], state["optimizer"]["target"], state["best"]["weights"]):
        del network["0.centre"], network["0.radius"]
    if not with_terms:
        del state["terms"], state["reference"]
    torch.save(state, path)
    return state["optimizer"]["target"]


@pytest.mark.parametrize(
    ("env", "with_terms", "test"),
    [
        ("MountainCar", True, "positive_reward"),
        ("MountainCar", False, "positive_reward"),
        ("CartPole", False, "survived"),
    ],
)
def test_a_run_of_revision_1_keeps_its_policy_and_its_success_test(tmp_path, env, with_terms, test):
    brief = QUICK | {"training.max_episodes": 10, "environment.max_steps": 12}
    AgentTrainer(tmp_path, env=env, settings=settings_with(brief), seed=3).train()
    old = as_revision_1_saved_it(tmp_path / "state.pt", with_terms)
    resumed = AgentTrainer(
        tmp_path, env=env, settings=settings_with(brief | {"training.max_episodes": 20}), seed=3
    )
    first = resumed.get_policy("latest").network[0]
    seen = torch.randn(5, first.in_features)
    assert torch.equal(first(seen), nn.functional.linear(seen, old["0.weight"], old["0.bias"]))
    assert (resumed.episode, resumed.train(), resumed.episode) == (10, "max_episodes", 20)
    assert AgentTrainer(tmp_path).get_stats()["success_test"] == test
    assert bool(torch.load(tmp_path / "state.pt")["rare"]) == (env == "MountainCar")


def test_an_eval_that_is_clearly_better_is_compared_with_the_best_at_once(tmp_path):
    trained(tmp_path, Slope(), TO_THE_TOP | {"effort.held_out_games": 100})
    first = next(one for one in journal(tmp_path, "metrics") if one["success_rate"] == 1)
    assert first["best_success_rate"] == 1
