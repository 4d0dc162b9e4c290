import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from stages.errors import BadParameter, MissingData
from tests.support.folders import contents
from tests.training.algorithms.rl_loop.environments import ADVANCE, Corridor, FlatCorridor, settings_with
from tests.training.algorithms.rl_loop.games import save_untrained
from training import load_policy
from training.evolve.trainer import AgentTrainer

SHORT = {"training.max_episodes": 20, "training.eval_interval": 10, "training.save_interval": 10}


def trainer_in(folder, changes=None, env=None):
    return AgentTrainer(folder, env=env or Corridor(), settings=settings_with(SHORT | (changes or {})))


def journal(folder, name):
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]


@pytest.mark.slow
@pytest.mark.parametrize("env", [Corridor, FlatCorridor])
def test_an_untrained_policy_learns_the_corridor_and_the_run_ends_by_itself(tmp_path, env):
    changes = {"training.max_episodes": 400, "training.patience": 2, "effort.updates": 4}
    settings = settings_with(SHORT | changes | {"attribution.sample_size": 4})
    trainers = (AgentTrainer(tmp_path, env=env(), settings=settings, seed=seed) for seed in range(20))
    trainer = next(one for one in trainers if one.get_policy().act([env().reset()[0]]) != [ADVANCE])
    assert trainer.train() == "solved"
    trainer.conclude()
    stats = trainer.get_stats()
    assert stats["unseen_rate_before"] < 0.6 < stats["unseen_rate"] == 1.0
    assert trainer.get_policy().act([env().reset()[0]]) == [ADVANCE]


def test_the_three_kinds_of_question_are_stored_and_their_answers_choose_the_starts(tmp_path):
    trainer_in(tmp_path, {"training.max_episodes": 60}).train()
    questions = journal(tmp_path, "questions")
    assert {one["type"] for one in questions} == {"exploration", "verification", "reflection"}
    assert all(one["context"] and one["expected_answer"] and one["answer"] for one in questions)
    for one in filter(lambda one: one["topic"] == "why_lost" and one["as_expected"], questions):
        assert one["answer"].startswith(f"At step {one['move']['step']}, {one['move']['action']} ")
    reflections = (one["context"] for one in questions if one["type"] == "reflection")
    decisive = {f"{context['trajectory']}:{context['decisive_step']}" for context in reflections}
    assert decisive & {game.get("from") for game in journal(tmp_path, "trajectories")}


def test_train_episode_plays_one_episode_and_gives_its_five_weighted_parts(tmp_path):
    trainer = trainer_in(tmp_path)
    result = trainer.train_episode(task=7)
    assert (result.episode, trainer.get_stats()["episodes"]) == (1, 1)
    assert list(result.reward_parts) == [
        "task_success",
        "code_quality",
        "efficiency",
        "safety",
        "exploration",
    ]
    assert sum(result.reward_parts.values()) == pytest.approx(result.total_reward)
    assert journal(tmp_path, "trajectories")[-1]["start"] == [7]


def test_a_resume_after_a_crash_repeats_no_line_and_no_point(tmp_path):
    crashed = trainer_in(tmp_path, {"training.eval_interval": 2})
    for _ in range(15):
        crashed.train_episode()
    resumed = trainer_in(tmp_path, {"training.eval_interval": 2})
    assert resumed.episode == 10
    resumed.train()

    episodes = [game["id"] for game in journal(tmp_path, "trajectories") if "from" in game]
    assert episodes == [f"episode-{number}" for number in range(1, 21)]
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [point.step for point in events.Scalars("Success/rate")] == list(range(0, 21, 2))
    assert [point.step for point in events.Scalars("Policy/stability")] == list(range(2, 21, 2))
    wanted = {"Reward/avg", "Success/rate", "Exploration/epsilon", "Policy/stability", "Reward/safety"}
    assert wanted <= set(events.Tags()["scalars"])


def test_a_resume_has_the_saved_policy_and_counts(tmp_path):
    first = trainer_in(tmp_path)
    first.train()
    first.conclude()
    second = trainer_in(tmp_path)
    assert second.get_stats() == first.get_stats()
    assert weights(second) == weights(first) != weights(trainer_in(tmp_path / "new"))


def test_a_damaged_or_foreign_save_is_refused_and_left_alone(tmp_path):
    trainer_in(tmp_path).train()
    with pytest.raises(BadParameter, match="holds a run on Corridor, not on FlatCorridor"):
        trainer_in(tmp_path, env=FlatCorridor())
    (tmp_path / "state.pt").write_bytes(b"cut short")
    with pytest.raises(MissingData, match=r"state\.pt"):
        trainer_in(tmp_path)
    (tmp_path / "state.pt").unlink()
    with pytest.raises(MissingData, match=r"state\.pt"):
        trainer_in(tmp_path)
    assert journal(tmp_path, "questions")


def test_lines_that_no_saved_run_accounts_for_are_never_cut_off(tmp_path):
    (tmp_path / "metrics.jsonl").write_text('{"episode": 1}\n{"episode": 2}\n')
    with pytest.raises(MissingData, match=r"state\.pt"):
        trainer_in(tmp_path)
    assert len(journal(tmp_path, "metrics")) == 2


def test_a_saved_run_opens_by_its_folder_alone_and_looking_changes_nothing(tmp_path):
    settings = settings_with(SHORT | {"environment.max_steps": 5, "environment.forbidden_actions": [0]})
    first = AgentTrainer(tmp_path, env="CliffWalking", settings=settings, seed=3)
    first.train_episode()
    before = contents(tmp_path)
    second = AgentTrainer(tmp_path)
    assert (second.settings, second.get_stats()["world"]) == (settings, "CliffWalking")
    assert contents(tmp_path) == before
    assert second.get_policy().act(list(range(48))) == first.greedy_actions()


def test_an_environment_object_must_be_given_again(tmp_path):
    trainer_in(tmp_path).save()
    with pytest.raises(BadParameter, match="a run on Corridor: give its `env`"):
        AgentTrainer(tmp_path)


def test_a_success_test_must_be_given_again(tmp_path):
    AgentTrainer(tmp_path, env="CliffWalking", success=bool).save()
    with pytest.raises(BadParameter, match="`success` again"):
        AgentTrainer(tmp_path, env="CliffWalking")
    assert AgentTrainer(tmp_path, env="CliffWalking", success=bool).episode == 0


def test_settings_given_as_numpy_numbers_open_again(tmp_path):
    settings = settings_with(SHORT)
    settings = replace(settings, training=replace(settings.training, max_episodes=np.int64(77)))
    AgentTrainer(tmp_path, env="CliffWalking", settings=settings).save()
    assert AgentTrainer(tmp_path).settings.training.max_episodes == 77


def test_a_resume_may_not_change_the_games_that_the_best_was_scored_on(tmp_path):
    trainer_in(tmp_path).train_episode()
    with pytest.raises(BadParameter, match="the seed 0, not 1"):
        AgentTrainer(tmp_path, env=Corridor(), seed=1)
    with pytest.raises(BadParameter, match="held_out_games cannot change"):
        trainer_in(tmp_path, {"effort.held_out_games": 5})


def test_a_solved_run_stays_finished_when_its_last_comparison_gains_wins(tmp_path):
    changes = {"training.patience": 3, "effort.target_success": 0, "effort.eval_games": 1}
    changes |= {"training.max_episodes": 400, "learning.target_rate": 1, "attribution.sample_size": 4}
    changes |= {"effort.rare_starts": 0, "effort.curriculum": 0}
    trainer = trainer_in(tmp_path, changes)
    assert trainer.train() == "solved"
    trainer.conclude()
    stats = trainer.get_stats()
    assert stats["unseen_rate"] > stats["unseen_rate_before"]
    assert stats["ended_by"] == "solved"


def test_a_resumed_run_is_not_finished_before_its_last_comparison(tmp_path):
    trainer = trainer_in(tmp_path, {"effort.eval_games": 1, "training.max_episodes": 2})
    trainer.conclude()
    trainer.train()
    assert trainer.get_stats()["ended_by"] is None
    trainer.conclude()
    assert trainer.get_stats()["ended_by"] == "max_episodes"


def test_each_save_logs_the_average_reward_and_whose_each_score_is(tmp_path, caplog):
    trainer = trainer_in(tmp_path, {"training.eval_interval": 7})
    with caplog.at_level("INFO", "training"):
        trainer.train()
    stats = trainer.get_stats()
    assert f"Episode 20: average reward {stats['avg_reward']:.2f}" in caplog.text
    assert f"latest policy succeeded in {stats['success_rate']:.0%} of its eval at episode 14" in caplog.text
    assert f"best, of episode {stats['best_episode']}, in {stats['best_held_out_rate']:.0%}" in caplog.text


@pytest.mark.parametrize(
    "misuse",
    [
        lambda folder: AgentTrainer(folder, env=Corridor(), seed=-1),
        lambda folder: trainer_in(folder).get_policy("newest"),
        lambda folder: trainer_in(folder).get_policy().act([4]),
        lambda folder: trainer_in(folder, env=FlatCorridor()).get_policy().act([[1, 0]]),
    ],
)
def test_a_bad_argument_is_refused(tmp_path, misuse):
    with pytest.raises(BadParameter):
        misuse(tmp_path)


def test_a_resume_drops_a_line_that_a_power_cut_tore(tmp_path):
    trainer_in(tmp_path).train()
    path, lines = tmp_path / "questions.jsonl", journal(tmp_path, "questions")
    path.write_bytes(path.read_bytes()[:-9])
    trainer_in(tmp_path).train_episode()
    assert journal(tmp_path, "questions")[: len(lines) - 1] == lines[:-1]


@pytest.mark.parametrize("task", [-1, 1.5, "easy"])
def test_a_task_that_is_no_seed_is_refused(tmp_path, task):
    with pytest.raises(BadParameter, match="A task is a whole number"):
        trainer_in(tmp_path).train_episode(task)


def weights(trainer):
    return np.concatenate(
        [one.flatten() for one in trainer.get_policy("latest").network.parameters()]
    ).tolist()


def weights_after_training(changes):
    with TemporaryDirectory() as folder:
        trainer = trainer_in(Path(folder), {"attribution.sample_size": 3, "effort.updates": 0.5} | changes)
        trainer.train()
        return weights(trainer)


usual_weights = cache(lambda: weights_after_training({}))


def test_the_same_seed_gives_the_same_policy():
    assert weights_after_training({}) == usual_weights()


CHANGES = {
    "exploration.strategy": "greedy",
    "exploration.epsilon_start": 1,
    "exploration.epsilon_end": 1,
    "exploration.decay_episodes": 1,
    "exploration.novelty_bonus": 0,
    "learning.learning_rate": 0.01,
    "learning.batch_size": 4,
    "learning.discount_factor": 0.5,
    "learning.target_rate": 1,
    **{f"reward.weights.{part}": 0 for part in ("task_success", "code_quality", "efficiency", "safety")},
    "reward.weights.exploration": 5,
    "attribution.method": "none",
    "attribution.sample_size": 5,
    "training.max_episodes": 10,
    "effort.anchor_weight": 0,
}


@pytest.mark.slow
@pytest.mark.parametrize("key", CHANGES)
def test_each_setting_changes_what_is_learned(key):
    slower = {"exploration.decay_episodes": 10} if key == "exploration.epsilon_end" else {}
    usual = weights_after_training(slower) if slower else usual_weights()
    assert weights_after_training(slower | {key: CHANGES[key]}) != usual


@pytest.mark.slow
@pytest.mark.parametrize("network", ["compact", "vit"])
def test_a_snake_result_is_a_checkpoint_like_any_other(tmp_path, network):
    least = {
        "effort.eval_games": 2,
        "effort.held_out_games": 2,
        "effort.anchor_batch": 2,
        "effort.updates": 1,
    }
    least |= {"attribution.sample_size": 2, "effort.horizon": 1, "learning.batch_size": 2}
    start = save_untrained(tmp_path / "start.pt", network=network)
    trainer = AgentTrainer(
        tmp_path / "run", policy=start, settings=settings_with(least | {"training.max_episodes": 1})
    )
    trainer.train()
    before, after = (load_policy(path) for path in (start, tmp_path / "run" / "policies" / "latest.pt"))
    assert after.size == 4
    assert AgentTrainer(tmp_path / "run").get_stats() == trainer.get_stats()
    assert not before.network.policy_head.weight.equal(after.network.policy_head.weight)
