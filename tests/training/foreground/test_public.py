"""`training.train`, `experiment`, `curves` and `games`, as a program calls them."""

import logging
import os
import random
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import numpy as np
import pandas
import pytest
import torch

import training
from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.formats.curriculum import StagePhase
from tests.support.commands import succeed
from tests.support.scripted import until_stopped
from training.runs.lifecycle import slot
from training.runs.phase.description import read_run

pytestmark = pytest.mark.usefixtures("script")

SMALL = {"stage": 4, "recipe": "fast", "rounds": 1, "games": 2}


def interrupt(learner, monitor):
    os.kill(os.getpid(), signal.SIGINT)
    until_stopped(learner, monitor)


def process_state():
    logger = logging.getLogger("training")
    return (
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        (logger.level, logger.propagate, list(logger.handlers)),
        (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()),
        (torch.get_num_threads(), os.environ.get("SNAKE_DEVICE"), slot.is_busy()),
    )


def test_train_returns_what_the_command_prints_and_a_second_call_goes_on(capsys):
    first = training.train(stage=[np.int64(4), 6], recipe="fast", seed=3, rounds=1)
    assert [(row["stage_id"], row["episode"], row["seed"]) for row in first["phases"]][1::2] == [
        (4, 1, 3),
        (6, 1, 3),
    ]
    assert training.train(stage=6)["phases"][-1]["episode"] == 3
    assert training.train(stage=6) == succeed("train --stage 6 --json").document
    assert capsys.readouterr().out == ""


def test_a_setting_beats_a_variable_which_beats_the_file_as_they_are_at_each_call(tmp_path, monkeypatch):
    training.train(stage=4, recipe="fast", rounds=0)
    (tmp_path / "my.yaml").write_text("ppo: {lr: 1, clip: 1, epochs: 1}")
    for name, value in {"SNAKE_CONFIG": tmp_path / "my.yaml", "PPO_CLIP": 2, "PPO_EPOCHS": 2}.items():
        monkeypatch.setenv(name, str(value))
    training.train(stage=4, recipe="fast", rounds=0, start_over=True, settings={"ppo.epochs": 3})
    ppo = read_run(StagePhase(4, "ppo")).settings.ppo
    assert (ppo.lr, ppo.clip, ppo.epochs) == (1, 2, 3)


@pytest.mark.usefixtures("one_thread")
def test_an_interrupt_pauses_and_the_process_is_left_as_it_was(script, tmp_path, monkeypatch):
    def disturb_and_interrupt(learner, monitor):
        for change in (torch.set_num_threads, torch.manual_seed, np.random.seed, random.seed):
            change(2)
        interrupt(learner, monitor)

    (tmp_path / "my.yaml").write_text("snake: {device: cpu}")
    monkeypatch.setenv("SNAKE_CONFIG", str(tmp_path / "my.yaml"))
    logging.getLogger("training").setLevel(logging.NOTSET)
    before, usual, script.during_round = process_state(), script.during_round, disturb_and_interrupt
    bc, ppo = training.train(stage=4, recipe="fast")["phases"]
    assert (bc["status"], bc["ended_by"], bc["episode"], ppo["status"]) == (
        "paused",
        "stop",
        1,
        "not_started",
    )
    assert process_state() == before
    script.during_round = usual
    assert training.train(stage=4)["phases"][-1]["ended_by"] == "budget"


def test_it_trains_off_the_main_thread():
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(training.train, stage=4, recipe="fast", rounds=1).result()
    assert result["phases"][-1]["episode"] == 1


def test_a_run_is_repeated_from_a_path(tmp_path, monkeypatch):
    training.train(stage=4, recipe="fast", phase="bc", seed=7, rounds=1)
    original = StagePhase(4, "bc").run
    monkeypatch.setenv("SNAKE_DATA_DIR", str(tmp_path / "fresh"))
    result = training.train(from_run=original)
    assert (result["phases"][0]["seed"], type(result["repeat_of"])) == (7, dict)


@pytest.mark.slow
def test_an_experiment_is_paused_resumed_and_read_as_a_table(script):
    asked = SMALL | {"seeds": range(2), "vary": {"ppo.lr": np.array([0.1, 0.2])}}
    usual, script.during_round = script.during_round, interrupt
    assert training.experiment("rates", **asked)["status"] == "paused"
    script.during_round = usual
    result = training.experiment("rates", **asked)
    assert (result["status"], result["trials_ended"]) == ("completed", 4)
    assert result == training.experiment("rates") == succeed("experiment show rates --json").document

    table = pandas.DataFrame(training.curves("rates"))
    trial = table[(table["ppo.lr"] == 0.2) & (table.seed == 1)]
    assert trial[["phase", "episode", "total_steps"]].values.tolist() == [
        *(["bc", episode, 7 * episode] for episode in range(3)),
        *(["ppo", episode, 14 + 7 * episode] for episode in range(2)),
    ]
    assert (len(table), set(trial.variant)) == (20, {"ppo.lr=0.2"})
    assert len(training.curves("experiments/1/v2-s1/4/ppo")) == 2


@pytest.mark.slow
def test_with_over_it_searches():
    result = training.experiment(
        "wide", **SMALL, phase="bc", over={"bc.lr": "0.1..1"}, trials=1, confirm_seeds=3
    )
    assert (result["search"]["over"], result["status"]) == ({"bc.lr": "0.1..1.0"}, "completed")


def test_a_phases_rows_all_have_every_column():
    training.train(stage=4, recipe="fast", phase="bc", rounds=1)
    rows = training.curves("4/bc")
    assert [(row["episode"], row["coverage"], row["bc_loss"]) for row in rows] == [
        (0, 0.02, None),
        (1, None, 1.0),
        (2, 0.04, 0.5),
    ]
    for name, why in (("4/ppo", "has not begun"), ("4/dqn", "like 10/ppo")):
        with pytest.raises(MissingData, match=why):
            training.curves(name)


@pytest.mark.parametrize("options", [{}, {"start_length": 9}])
def test_the_games_are_those_that_evaluate_scores(options):
    rows, score = (call("bot:greedy", 4, 30, 5, **options) for call in (training.games, training.evaluate))
    assert Counter(row["end_reason"] for row in rows) == score["end_reasons"]
    assert fmean(row["coverage"] for row in rows) == pytest.approx(score["mean_coverage"])
    table = pandas.DataFrame(rows)
    assert (table.won.sum(), table.seed.nunique()) == (score["wins"], 30)


@pytest.mark.parametrize(
    ("call", "given", "named"),
    [
        (training.train, {"stage": None}, "stage"),
        (training.train, {"stage": 6.5}, "size 6.5"),
        (training.train, {"rounds": 1.5}, "rounds must be a whole number"),
        (training.train, {"minutes": float("nan")}, "minutes must be a number"),
        (training.train, {"phase": "dqn"}, "'dqn'"),
        (training.train, {"recipe": "slow"}, "'slow'"),
        (training.train, {"settings": {"ppo.lrr": 1}}, "Did you mean ppo.lr"),
        (training.train, {"settings": ["ppo.lr=1"]}, "settings is a dict"),
        (training.experiment, {"seeds": 3}, "range\\(3\\)"),
        (training.experiment, {"seeds": []}, "seeds is a list"),
        (training.experiment, {"seeds": range(10**12)}, "may have 500"),
        (training.experiment, {"vary": {"ppo.lr": []}}, "needs values"),
        (training.experiment, {"over": {"ppo.lr": (0.1, 1)}}, "LOW..HIGH"),
        (training.experiment, {"jobs": True}, "jobs must be"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(data_dir, call, given, named):
    name = {"name": "a"} if call is training.experiment else {}
    with pytest.raises(BadParameter, match=named):
        call(**name, **({"stage": 4} | given))
    assert not data_dir.exists()


def test_a_failure_is_raised_and_frees_the_slot(script):
    script.during_round = lambda learner, monitor: 1 / 0
    with pytest.raises(SnakeLabError, match="ZeroDivisionError"):
        training.train(stage=4, recipe="fast")
    assert not slot.is_busy()
