"""The examples of docs/plug-ins.md and of examples/, as a reader would run them, on smaller budgets."""

import re
import runpy
from pathlib import Path

import pytest

import training
from tests.support.commands import run, succeed
from tests.system.serving import ROOT
from tests.system.test_your_own import follow, reader  # noqa: F401 (a fixture)

EXAMPLES = ROOT / "examples"
TINY = {"ppo.episodes_per_train": 1, "ppo.rollout_steps": 512, "snake.ranking_games": 0}


@pytest.fixture
def tiny(settings, monkeypatch):
    """For the commands, and for Python, which reads the variables."""
    settings.SNAKE_OVERRIDES = TINY
    for key, value in TINY.items():
        monkeypatch.setenv(key.replace(".", "_").upper(), str(value))


def test_the_question_ends_in_verdicts_and_a_plot(tiny, capsys):
    page = (ROOT / "docs/plug-ins.md").read_text()
    code = re.search(r"```python\n(.*?)```", page, re.S)[1]
    assert len(code.splitlines()) < 40
    smaller = code.replace('rounds": 3', 'rounds": 1').replace("range(3)", "[0], games=4")
    exec(smaller.replace("stage=6", "stage=4"), {})
    assert re.findall(r"^(dqn|ppo) \w", capsys.readouterr().out, re.M) == ["dqn", "ppo"]
    paid = {row["snake.reward"] for row in training.curves("dqn") if row["dqn_loss"]}
    assert paid == {"game", "hurry"}
    succeed("experiment show dqn --plot dqn.png")
    assert Path("dqn.png").read_bytes().startswith(b"\x89PNG")


def test_the_functions():
    assert "No difference" in follow("Functions of games", "plug-ins.md")[-1]
    assert training.curves("6/ppo")[-1]["careful_loss"] > 0


def test_the_network():
    assert "No difference" in follow("A network", "plug-ins.md")[-1]


def test_the_algorithm(tiny):
    assert "Mean coverage" in follow("An algorithm", "plug-ins.md")[-1]
    assert [row["env_steps"] for row in training.curves("6/ppo")] == [0, 512, 1024]


def test_dqn_learns_and_its_games_can_be_explained(tiny):
    assert len((EXAMPLES / "dqn.py").read_text().splitlines()) < 120
    runpy.run_path(EXAMPLES / "dqn.py")
    chosen = {f"snake.{kind}": "classic" for kind in ("view", "reward")} | {"snake.algorithm": "dqn"}
    budget = {
        "ppo.budget_rounds": 1,
        "ppo.rollout_steps": 12_000,
        "dqn.environments": 64,
        "dqn.batch_size": 64,
    }
    training.train(6, recipe="scratch", settings=chosen | budget | {"dqn.lr": 3e-3, "dqn.gamma": 0.5})
    before, after = (row["coverage"] for row in training.curves("6/ppo"))
    assert after > 2.5 * before
    succeed("evaluate 6/ppo/best --games 1 --record games")
    (game,) = Path("games").glob("*.json")
    assert "continuations succeed" in succeed("explain --policy 6/ppo/best", game).out
    state = {"size": 6, "snake": [[2, 2], [1, 2]], "food": [3, 2], "dir": "R"}
    assert training.load_policy("6/ppo/best").values([state])[0] > 0.5


def test_reptile_and_plain_training_both_adapt(capsys):
    example = runpy.run_path(EXAMPLES / "reptile.py")
    for settings, steps in ((example["TRAINING"], 1536), (example["ADAPTING"], 512)):
        settings |= {"ppo.budget_rounds": 1, "ppo.rollout_steps": steps, "snake.ranking_games": 0}
    example["study"]([0])
    lines = re.findall(r"^reptile: (\w+), seed 0 \{0: [\d.]+, 512: ", capsys.readouterr().out, re.M)
    assert lines == ["reptile", "joint"]


def test_a_policy_with_skills_is_scored_and_pinned_whole_and_says_so(tiny, monkeypatch):
    monkeypatch.setenv("SNAKE_PLUGINS", str(EXAMPLES / "skills.py"))
    assert "BC cannot teach" in run("train --stage 4 --recipe fast --set snake.algorithm=skills").refusal
    training.train(
        4, recipe="scratch", rounds=1, settings={"snake.algorithm": "skills", "skills.environments": 16}
    )
    succeed("pin add 4/ppo/latest chooser")
    (pin,) = succeed("pin list --json").document
    assert (pin["assisted"], pin["algorithm"]) == (True, "skills")
    score = training.evaluate("chooser", games=20)
    assert score["assisted"] and score["mean_coverage"] > training.evaluate("bot:random", 4)["mean_coverage"]
    assert "chooses between skills" in run("evolve chooser").refusal
    assert "skills" in run("export chooser --onnx chooser.onnx").refusal
    other = "experiment run heir --stage 4 --inherit chooser --set snake.algorithm=flat"
    assert "snake.algorithm=skills" in run(other).refusal
