"""The examples of docs/your-own.md, as a reader would run them, on smaller budgets."""

import os
import re
import runpy
import shlex
import shutil
import sys

import pytest

from tests.support.commands import succeed
from tests.system.serving import ROOT

SMALL = {
    "bc.episodes_per_train": 1,
    "bc.student_samples": 64,
    "ppo.episodes_per_train": 1,
    "ppo.rollout_steps": 128,
    "ppo.value_warmup_steps": 128,
    "snake.ranking_games": 0,
}


def follow(title, page="your-own.md"):
    """Returns what each command printed."""
    section = (ROOT / "docs" / page).read_text().split(f"\n## {title}\n")[1].split("\n## ")[0]
    name, code = re.search(r"In `(\S+)`:\s+```(?:python|js)\n(.*?)```", section, re.S).groups()
    with open(name, "w") as file:  # noqa: PTH123
        file.write(code.replace("200_000", "2048"))
    printed = []
    for line in re.search(r"```sh\n(.*?)```", section, re.S)[1].splitlines():
        match shlex.split(line):
            case ["export", variable]:
                os.environ.update([variable.split("=")])
            case ["uv", "run", "python", script]:
                runpy.run_path(script, run_name="__main__")
            case ["uv", "run", "manage.py", *arguments]:
                printed.append(succeed("", *arguments).out)
    return printed


@pytest.fixture(autouse=True)
def reader(tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SNAKE_PLUGINS", "")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("training.policies.outside.plugins._loaded", set())
    settings.SNAKE_OVERRIDES = SMALL


def test_the_bot(tmp_path):
    ranks, score, why, _ = follow("A bot")
    assert re.findall(r"(\d=?) +(\S+) +\d+ ", ranks) == [
        ("1", "teacher:tree"),
        ("2=", "bot:greedy"),
        ("2=", "bot.py"),
        ("4", "bot:random"),
    ]
    assert "continuations succeed" in why
    (tmp_path / "bot.py").unlink()
    assert f"{succeed('evaluate --size 6 --games 3 --json', 'my bot').document['mean_coverage']:.1%}" in score


@pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="needs node")
def test_the_program(tmp_path):
    score, pinned = follow("A bot in any language")
    assert "It keeps bot.js." in pinned
    (tmp_path / "bot.js").unlink()
    again = succeed("evaluate --size 6 --games 5 --json", "my program").document
    assert f"{again['mean_coverage']:.1%}" in score
    assert again["mean_coverage"] > 0.3 and "faults" not in again


def test_the_stable_baselines_agent(tmp_path):
    assert "on 6×6" in follow("A Stable-Baselines3 agent")[0]
    assert (tmp_path / "agent.gif").read_bytes().startswith(b"GIF")
    assert "No difference" in succeed("compare agent.zip", "my agent").out
