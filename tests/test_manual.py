"""The manual's Python names and examples. Those of your-own.md and export.md have tests of their own."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.training.algorithms.rl_loop.environments import settings_with
from training.settings.rl_loop import LOOP_SETTINGS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = "(?:training|rollouts|stages)"


def names_shown():
    text = "\n".join(page.read_text() for page in PAGES)
    names = set(re.findall(rf"`({PACKAGES}(?:\.\w+)+)[`(]", text)) - set(LOOP_SETTINGS.catalogue)
    for module, imported in re.findall(rf"from ({PACKAGES}[\w.]*) import (\w+(?:, \w+)*)", text):
        names |= {f"{module}.{name}" for name in imported.split(", ")}
    return names


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def test_every_python_name_that_it_shows_is_there():
    names = names_shown()
    assert {"training.load_policy", "training.evolve.trainer.AgentTrainer"} <= names
    for name in names:
        resolve_name(name)


@pytest.mark.slow
def test_the_examples_of_training_policies_and_environments(script):
    found = {}
    for example in examples("python.md"):
        exec(example, found)
    assert found["result"]["trials_ended"] == 6
    assert found["load_policy"]("pretrained:10").act([found["state"]])[0] in ("L", "S", "R")
    assert found["game"].reset(seed=0)[0].shape == (11, 10, 10)
    assert len(found["games"].reset(seed=0)[0]) == 256


def test_the_example_of_the_rl_loop(tmp_path, monkeypatch, capsys):
    brief = settings_with({"training.max_episodes": 4, "effort.eval_games": 2, "effort.held_out_games": 2})
    monkeypatch.setattr("training.algorithms.rl_loop.task.LoopSettings", lambda: brief)
    monkeypatch.chdir(tmp_path)
    (example,) = (code for code in examples("rl-loop.md") if "import AgentTrainer" in code)
    found = {}
    exec(example, found)
    assert re.fullmatch(r"-?[\d.]+ [\d.]+ \[[0-5]\]\n", capsys.readouterr().out)
    assert found["trainer"].get_stats()["ended_by"] == "max_episodes"
