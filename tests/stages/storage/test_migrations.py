import pytest

from stages.errors import MissingData
from stages.storage import migrations


def released_run(size, phase, revision=2, **snake):
    budget = {"budget_rounds": "auto", "episodes_per_train": "auto", "lr": 1.0, "eval_max_steps": "auto"}
    settings = {"snake": {"teacher": "tree", "ranking_games": "auto", **snake}, "bc": budget}
    flags = {f"snake.{name}": value for name, value in snake.items()}
    run = {
        "stage_id": size,
        "phase": phase,
        "settings": settings | {"ppo": budget | {"guided": True}},
        "flags": flags,
    }
    return run | ({"revision": revision} if revision > 1 else {})


@pytest.mark.parametrize(
    ("table", "size", "bc", "ppo"),
    [
        ({}, 10, (4, 8, 256, 1), (8, 4, 256, 1)),
        ({"budgets": "fast"}, 20, (2, 32, 64, 1), (4, 23, 64, 1)),
        ({"budgets": "fast"}, 30, (2, 48, 28, 1), (3, 55, 28, 1)),
        ({"budgets": "fast2"}, 10, (4, 8, 256, 1), (4, 7, 512, 1)),
        ({"budgets": "fast2"}, 30, (1, 32, 16, 1), (2, 24, 96, 0.3)),
        ({"budgets": "vision"}, 20, (1, 12, 0, 1), (2, 48, 12, 1)),
    ],
)
def test_auto_becomes_what_it_meant_to_the_run_that_stored_it(table, size, bc, ppo):
    for phase, expected in (("bc", bc), ("ppo", ppo)):
        run = migrations.phase_run(released_run(size, phase, **table))
        snake, own = run["settings"]["snake"], run["settings"][phase]
        assert (
            own["budget_rounds"],
            own["episodes_per_train"],
            snake["ranking_games"],
            own["lr"],
        ) == expected
        assert own["eval_max_steps"] == {10: 2048, 20: 32000, 30: 162000}[size]
        assert run["settings"]["ppo"]["masking"] is True
        assert "budgets" not in snake and not run["flags"]
        assert migrations.phase_run(run) == run


@pytest.mark.parametrize(("size", "revision", "teacher"), [(5, 1, "cycle"), (6, 1, "tree"), (5, 2, "tree")])
def test_a_first_run_on_an_odd_board_keeps_the_teacher_that_stood_in(size, revision, teacher):
    assert migrations.phase_run(released_run(size, "bc", revision))["settings"]["snake"]["teacher"] == teacher


def test_a_count_from_before_the_limits_is_brought_within_them():
    run = migrations.phase_run(released_run(10, "bc", 1, ranking_games=10**9))
    assert run["settings"]["snake"]["ranking_games"] == run["flags"]["snake.ranking_games"] == 100_000


def test_an_experiment_loses_only_the_retired_setting():
    settings = {"snake.budgets": "fast", "ppo.lr": 1}
    found = migrations.experiment({"design": {"settings": settings}, "environment": settings})
    assert found == {"design": {"settings": {"ppo.lr": 1}}, "environment": {"ppo.lr": 1}}


@pytest.mark.parametrize(
    ("plan", "test"),
    [
        ({"env": "Acrobot-v1"}, "positive_reward"),
        ({"env": "MountainCar", "revision": 1}, "positive_reward"),
        ({"env": "MountainCar", "revision": 2}, "auto"),
        ({"env": "CartPole"}, "auto"),
        ({"env": None}, "auto"),
        ({"env": "Acrobot", "settings": {"environment.success": "survived"}}, "survived"),
    ],
)
def test_a_run_of_the_loop_keeps_the_success_test_that_auto_meant(plan, test):
    found = migrations.loop_plan({"settings": {"environment.success": "auto"}} | plan)
    assert (found["revision"], found["settings"]) == (2, {"environment.success": test})


def test_a_comparison_that_kept_no_policy_takes_it_by_name_while_that_is_the_same(tmp_path):
    player = {"name": "mine", "kind": "pin", "run_id": "a", "episode": 3, "form": "checkpoint"}
    kept, pinned = tmp_path / "0.pt", tmp_path / "pinned.pt"
    assert migrations.comparison_weights(kept, player, lambda name: (player, pinned)) == pinned
    with pytest.raises(MissingData, match="mine now stands for other weights"):
        migrations.comparison_weights(kept, player, lambda name: (player | {"episode": 4}, pinned))
    kept.touch()
    assert migrations.comparison_weights(kept, player, lambda name: (player, pinned)) == kept


@pytest.mark.parametrize(
    "migrate", [migrations.phase_run, migrations.experiment, migrations.loop_plan, migrations.score]
)
@pytest.mark.parametrize(
    "stored", [None, [], {}, {"stage_id": "ten", "settings": 1, "design": 1, "games": 1}]
)
def test_what_is_malformed_is_handed_on(migrate, stored):
    assert migrate(stored) == stored


def test_a_run_on_several_boards_ranks_by_as_many_games_as_its_largest():
    run = migrations.phase_run(released_run(6, "ppo", budgets="fast2", more_sizes="5..20,12"))
    assert (run["settings"]["snake"]["ranking_games"], run["settings"]["ppo"]["budget_rounds"]) == (128, 4)
