"""The recipe of a run that names none, wherever it is started."""

import runpy
import sys
from dataclasses import replace

import pytest
from django.test import Client

from stages.formats.curriculum import StagePhase
from stages.storage.locks import is_held
from stages.storage.paths import run_dir
from tests.support.commands import succeed
from tests.training.policies.test_devices import pretend
from training.runs.phase.default_recipe import working_accelerator
from training.runs.phase.description import read_run

pytestmark = pytest.mark.usefixtures("script")

SMALL = "--stage 4 --phase bc --rounds 0"
EXPERIMENTS = (
    f"experiment run a {SMALL} --games 1",
    f"experiment search a {SMALL} --games 1 --over bc.lr=0.1..1 --trials 1 --confirm-seeds 3",
)


@pytest.fixture
def checks(monkeypatch):
    """A machine with a sound GPU. For each check, the list says whether the state lock was held."""
    made = []

    def check(wanted):
        made.append(is_held(run_dir() / "state.lock"))
        return "cuda"

    monkeypatch.setattr("training.runs.phase.default_recipe.working_accelerator", check)
    return made


def first_line(command):
    return succeed(command).err.splitlines()[0]


def post(path, **body):
    return Client().post(f"/api/{path}", body, "application/json").json()


@pytest.mark.parametrize("command", [f"train {SMALL}", f"train {SMALL} --start-over", *EXPERIMENTS])
def test_without_an_accelerator_it_is_vision_and_the_first_line_says_so(script, command):
    result = succeed(f"{command} --json")
    assert result.err.splitlines()[0] == (
        "Recipe vision, since none was named and no accelerator passes its check."
        " For another, give --recipe standard, fast or scratch."
    )
    assert (result.err.count("Recipe "), bool(result.document)) == (1, True)
    assert script.opened[0]["spec"].settings.vit.egocentric


@pytest.mark.parametrize("command", [f"train {SMALL}", f"train {SMALL} --start-over", *EXPERIMENTS])
def test_with_one_it_is_standard_and_the_check_is_first_made_outside_the_lock(checks, command):
    assert first_line(command).startswith("Recipe standard, since none was named and the cuda device passes")
    assert checks[0] is False


@pytest.mark.parametrize(
    ("path", "body"), [("stages/10/bc/start", {}), ("experiments", {"name": "a", "sizes": [4]})]
)
def test_the_routes_choose_as_the_commands_do(checks, path, body):
    reply = post(path, **body)
    chosen = reply["variants"][0] if body else reply["phases"]["bc"]
    assert (chosen["recipe"], checks[0]) == ("standard", False)
    listed = Client().get("/api/recipes").json()
    assert (listed["default"], listed["suggested"]) == ("standard", "standard")


def test_no_check_is_made_when_anything_else_decides(checks, settings):
    assert "fast, since it was named" in first_line(f"train {SMALL} --recipe fast")
    assert "fast, since Stage 4 BC began with it" in first_line(f"train {SMALL}")
    assert "fast, since it starts from 4/bc/0" in first_line("train --stage 4 --phase ppo --rounds 0")
    over = f"train {SMALL} --start-over"
    assert "vision, since none was named and snake.device is cpu" in first_line(
        f"{over} --set snake.device=cpu"
    )
    settings.SNAKE = replace(settings.SNAKE, chosen_recipe="standard")
    assert "standard, since SNAKE_RECIPE names it" in first_line(over)
    assert (read_run(StagePhase(4, "bc")).recipe, checks) == ("standard", [])


@pytest.mark.parametrize(
    ("begin", "more"),
    [(f"{EXPERIMENTS[0]} --vary bc.lr=1", "run a --vary bc.lr=2"), (EXPERIMENTS[1], "search a --trials 2")],
)
def test_an_experiment_keeps_its_default_on_another_machine(request, begin, more):
    succeed(begin)
    checks = request.getfixturevalue("checks")
    result = succeed(f"experiment {more} --json")
    assert result.err.startswith("Recipe vision, since the experiment began with it")
    assert ({variant["recipe"] for variant in result.document["variants"]}, checks) == ({"vision"}, [])


@pytest.mark.parametrize(
    ("wanted", "broken", "printed"), [("auto", (), "cuda"), ("auto", {"cuda"}, "cpu"), ("mps", (), "cpu")]
)
def test_an_accelerator_that_is_present_must_also_pass_its_rehearsal(
    monkeypatch, capsys, wanted, broken, printed
):
    pretend(monkeypatch, {"cuda"}, broken)
    monkeypatch.setattr(sys, "argv", ["device_check", wanted])
    runpy.run_module("training.policies.device_check", run_name="__main__")
    assert capsys.readouterr().out == f"{printed}\n"


@pytest.mark.parametrize(
    ("program", "found"), [("echo a banner; echo mps", "mps"), ("echo cpu", None), ("kill -9 $$", None)]
)
def test_only_a_check_that_ends_by_naming_an_accelerator_counts(monkeypatch, tmp_path, program, found):
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\n{program}\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    assert working_accelerator.__wrapped__("auto") == found
