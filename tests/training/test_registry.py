"""Registering plug-ins, and their settings."""

import subprocess
import sys
from dataclasses import dataclass
from typing import Literal

import pytest
import torch
from stable_baselines3 import DQN
from torch import nn

import training
from stages.errors import BadParameter
from stages.formats.curriculum import StagePhase
from tests.support.commands import run, succeed
from training import environment, registry, setting
from training.runs.phase.description import read_run
from training.settings.phase import PHASE_SETTINGS
from training.settings.plugged import algorithm_label, for_variant, plug_ins_of, touches_bc
from training.settings.recipes import parse_flags
from training.settings.resolving import resolve


@dataclass
class Mine:
    lab: object
    lr: float = setting(1e-3, "The learning rate.", above=0)
    steps: int = 4
    style: Literal["bold", "shy"] = "shy"

    def update(self): ...


def hungry(step, price: float = 1, double=False):
    return step.reward - price


def straight(batch, margin=2.0):
    return -batch.logits[:, 1].mean()


@pytest.fixture(autouse=True)
def registered():
    training.register_algorithm("Mine", Mine, steps=8)
    training.register_reward("hungry", hungry)
    training.register_loss("straight", straight)
    training.register_view("heads", lambda games: games.head)


def resolved(*flags, recipe="scratch", phase="ppo"):
    return resolve(recipe, 6, phase, parse_flags(flags))


def test_keywords_are_typed_settings_and_a_run_holds_only_those_that_it_uses():
    settings = resolved("snake.algorithm=MINE", "mine.style=bold", "snake.reward=hungry", "HUNGRY_PRICE=0.5")
    own = {"mine.lr": 0.001, "mine.steps": 8, "mine.style": "bold"}
    assert settings.plug_ins == own | {"hungry.price": 0.5, "hungry.double": False}
    assert [algorithm_label(settings, phase) for phase in ("bc", "ppo")] == ["BC", "Mine"]
    assert [[part.name for part in plug_ins_of(settings, phase)] for phase in ("bc", "ppo")] == [
        [],
        ["hungry", "mine"],
    ]
    assert not (settings.ppo.masking or settings.ppo.safety_weight)


def test_loading_plug_ins_changes_no_other_run():
    settings = resolved()
    assert (settings.plug_ins, plug_ins_of(settings, "ppo"), settings.snake.network) == ({}, [], "compact")


def test_a_file_a_variable_and_the_api_know_their_settings(tmp_path, client):
    (tmp_path / "my.yaml").write_text("mine:\n  lr: 3e-4\nsnake: {algorithm: mine}\n")
    found = environment.read({"SNAKE_CONFIG": str(tmp_path / "my.yaml"), "MINE_STEPS": "1e2"}).overrides
    assert found == {"mine.lr": 3e-4, "snake.algorithm": "mine", "mine.steps": 100}
    listed = {row["key"]: row for row in client.get("/api/settings").json()}
    assert {"meaning": "The learning rate.", "kind": "number", "above": 0}.items() <= listed[
        "mine.lr"
    ].items()
    assert listed["snake.algorithm"]["words"] == ["ppo", "mine"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("snake.algorithm=mine mine.lr=0", "mine.lr must be a number, above 0, not '0'"),
        ("snake.algorithm=mine mine.style=rude", "mine.style must be bold or shy"),
        ("mine.lrr=1", "Did you mean mine.lr?"),
        ("snake.algorithm=dqn", "snake.algorithm must be ppo or mine"),
        ("mine.lr=1", "which this run does not use: set snake.algorithm=mine"),
        ("straight.bc_weight=1", "is for BC, which a run with no teacher does not have"),
        ("straight.margin=1", "set straight.weight"),
        ("snake.algorithm=mine ppo.lr=1", "ppo.lr is for PPO, and mine would ignore it"),
        ("snake.algorithm=mine ppo.masking=true", "ppo.masking is for PPO"),
        ("snake.algorithm=mine straight.weight=1", "straight.weight is for PPO"),
        ("snake.algorithm=mine snake.precision=bf16", "snake.precision is for PPO"),
    ],
)
def test_a_setting_that_is_malformed_or_would_be_ignored_is_refused(flags, said):
    with pytest.raises(BadParameter) as refusal:
        resolved(*flags.split())
    assert said in refusal.value.message


def test_an_experiment_may_fix_the_settings_of_each_algorithm_that_it_varies():
    fixed, varied = (
        {"ppo.lr": 1.0, "mine.lr": 2.0, "ppo.rollout_steps": 8},
        {"snake.algorithm": ["ppo", "mine"]},
    )
    kept = [[*for_variant(fixed, {"snake.algorithm": name}, varied)] for name in ("ppo", "mine")]
    assert kept == [["ppo.lr", "ppo.rollout_steps"], ["mine.lr", "ppo.rollout_steps"]]
    assert for_variant(fixed, {}, {"snake.reward": ["game", "hungry"]}) == fixed
    keys = ("mine.lr", "snake.reward", "straight.weight", "straight.bc_weight", "snake.view")
    assert [touches_bc(key, {}) for key in keys] == [False, False, False, True, True]


@pytest.mark.usefixtures("script")
def test_a_loss_with_settings_that_weighs_only_in_ppo_leaves_an_experiments_bc_alone(monkeypatch):
    monkeypatch.setattr("training.learner.try_out.try_out", lambda *arguments: None)
    flags = "--stage 4 --recipe fast --rounds 1 --games 1 --set straight.weight=1 --vary straight.margin=1,3"
    variants = succeed(f"experiment run margins --json {flags}").document["variants"]
    trials = [trial for variant in variants for trial in variant["trials"]]
    assert [trial["status"] for trial in trials] == ["completed"] * 2
    assert len({trial["phases"][0]["trial"] for trial in trials}) == 1
    assert touches_bc("straight.margin", {"straight.bc_weight": 1})


def test_a_decorated_function_is_known_by_its_own_source():
    training.register_reward("quiet", torch.no_grad()(hungry))
    assert registry.REWARDS["quiet"].origin == registry.REWARDS["hungry"].origin


def test_only_a_plug_in_that_asks_for_the_teacher_has_one():
    training.register_reward("copying", lambda step, teacher: step.action == teacher.best_moves(step.before))
    assert [part.name for part in registry.plug_ins() if part.uses_teacher] == ["copying"]
    with pytest.raises(BadParameter, match=r"'copying' .* needs a teacher"):
        resolved("snake.reward=copying")


def test_a_view_gets_a_network_that_fits_unless_one_is_named():
    asked = ["snake.view=heads"], ["snake.view=ahead"], ["snake.view=heads", "snake.network=vit"]
    assert [resolved(*flags).snake.network for flags in asked] == ["plain", "compact", "vit"]


def test_a_stable_baselines3_class_brings_its_hyperparameters():
    training.register_algorithm("dqn", DQN, buffer_size=500, environments=2)
    held = resolved("snake.algorithm=dqn", "dqn.learning_rate=3e-4").plug_ins
    assert {"dqn.learning_rate": 3e-4, "dqn.buffer_size": 500, "dqn.environments": 2}.items() <= held.items()
    assert "dqn.gamma" in held and "dqn.seed" not in held
    assert registry.ALGORITHMS["dqn"].file == __file__


@pytest.mark.parametrize(
    ("register", "said"),
    [
        (lambda: training.register_view("grid", hungry), "a name of its own"),
        (lambda: training.register_teacher("none", hungry), "a name of its own"),
        (lambda: training.register_reward("my reward", hungry), "a name of its own"),
        (lambda: training.register_reward("ppo", hungry), "none of our sections"),
        (lambda: training.register_reward("two", lambda before, after: 0), "missing a required argument"),
        (lambda: training.register_reward("typo", hungry, prise=1), "'prise'"),
        (lambda: training.register_view("hungry", hungry), "share the setting hungry.double"),
        (lambda: training.register_view("taught", lambda games, teacher: 0), "cannot be handed a teacher"),
        (lambda: training.register_loss("heavy", lambda batch, weight=1: 0), "a weight of its own"),
        (lambda: training.register_algorithm("idle", hungry), "`update` method"),
        (lambda: training.register_algorithm("seeded", DQN, seed=0), "leave `seed` to the lab"),
        (lambda: training.register_network("made", nn.Flatten()), "write `lambda"),
    ],
)
def test_a_bad_registration_is_refused_with_its_file_and_line(register, said):
    with pytest.raises(BadParameter, match=r"\(test_registry\.py, line \d+\)") as refusal:
        register()
    assert said in refusal.value.message


def test_registering_again_replaces_it_and_it_can_be_carried_to_another_process():
    training.register_reward("hungry", lambda step, cost=3: cost)
    carried = registry.pickled()
    del registry.REWARDS["hungry"]
    registry.unpickle(carried)
    part = registry.REWARDS["hungry"]
    assert [key for key in PHASE_SETTINGS.catalogue if key.startswith("hungry.")] == ["hungry.cost"]
    assert part.code(None) == 3 and "cost=3" in part.source.splitlines()[part.line - 1]


def test_a_stored_run_opens_without_its_plug_ins_but_does_not_go_on(client):
    small = "--set ppo.rollout_steps=64 --set snake.ranking_games=0 --set straight.weight=2"
    succeed(f"train --stage 4 --recipe scratch --rounds 0 {small} --set snake.reward=hungry")
    del registry.LOSSES["straight"], registry.REWARDS["hungry"]
    assert read_run(StagePhase(4, "ppo")).settings.plug_ins["straight.weight"] == 2
    shown = {row["key"]: row["value"] for row in client.get("/api/stages/4/ppo/run").json()["settings"]}
    assert (shown["snake.reward"], shown["hungry.price"]) == ("hungry", "1.0")
    training.register_reward("hungry", hungry)
    assert "'straight' is not registered" in run("train --stage 4 --rounds 1").refusal


@pytest.mark.slow
def test_registering_and_listing_load_neither_torch_nor_numba():
    code = (
        "import sys, training; training.register_view('a', lambda games, radius=2: 0);"
        "from training.settings.resolving import resolve; resolve('fast', 6, 'ppo', {'snake.view': 'a'});"
        "sys.exit(len({'torch', 'numba'} & {*sys.modules}))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
