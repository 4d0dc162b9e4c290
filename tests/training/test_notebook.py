import html
import json
import re
import subprocess
import sys

import pytest

import training
from stages.errors import SnakeLabError
from tests.support.html_files import unpacked
from training import pretrained

SHIPPED = pretrained.find("pretrained:10").game


def shown(player):
    (page,) = re.findall(r'srcdoc="([^"]*)"', player._repr_html_())
    (game,) = unpacked(html.unescape(page))["games"].values()
    return game


def test_a_game_is_a_name_a_file_or_a_dict():
    game = json.loads(SHIPPED.read_text())
    for source in ("pretrained:10", SHIPPED, str(SHIPPED), game):
        assert shown(training.replay(source))["trace"] == game["trace"]
    bare = {"meta": {"size": 10}, "trace": game["trace"]}
    assert shown(training.replay(bare))["summary"]["end_reason"] == "win"


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["teacher:tree", "pretrained:10"])
def test_a_policy_plays_the_first_game_of_evaluate(policy):
    game = shown(training.replay(policy, size=6, seed=3))
    assert (game["meta"]["size"], game["meta"]["policy"]) == (6, policy)
    assert game["summary"]["steps"] == training.evaluate(policy, 6, games=1, seed=3)["mean_steps_to_win"]


def test_a_function_plays_too():
    def act(states):
        return ["S"] * len(states)

    assert shown(training.replay(act))["summary"]["end_reason"] == "wall"


@pytest.mark.parametrize(
    ("source", "options", "reason"),
    [
        (SHIPPED, {"seed": 1}, "bad_parameter"),
        ({"meta": {"size": 10}}, {}, "impossible_game"),
        ("10/ppo/eval/best", {}, "unknown_rollout"),
        ("nobody", {}, "bad_policy"),
        (7, {}, "bad_policy"),
    ],
)
def test_what_cannot_be_shown_is_refused(source, options, reason):
    with pytest.raises(SnakeLabError) as refusal:
        training.replay(source, **options)
    assert refusal.value.reason == reason


@pytest.mark.slow
def test_it_needs_no_django_and_a_recorded_game_no_engine(monkeypatch):
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    program = """
import sys, training
training.replay("pretrained:10")._repr_html_()
assert not {"torch", "numba", "django.db"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
