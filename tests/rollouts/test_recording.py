import itertools
import json

import numpy as np
import pytest

from rollouts import recording
from rollouts.game.boards import Boards
from rollouts.game.terms import ACTIONS, DIRECTIONS, Rewards, Rules
from stages.errors import MissingData
from tests.support.folders import edit_json, validator
from tests.support.games import erratic_games, play, teacher_games

HUNGRY = Rewards(hunger_grace_steps=2, distance_shaping=0.3)


def record(game, kind="eval", **options):
    return recording.record(game, recording.Metadata("bc", kind, 12, 1000), 3, **options)


@pytest.fixture(scope="module")
def games():
    def circle(boards):
        return np.zeros(len(boards), np.int64), None

    return [
        *erratic_games(Rules(4, 500, rewards=HUNGRY), 12, 0.03),
        *erratic_games(Rules(7, 60, rewards=HUNGRY), 12, 0.05),
        *play(Rules(5, 500, rewards=HUNGRY), range(3), circle).recorded,
    ]


def test_every_ending_is_recorded_in_the_schema_and_replays_to_its_summary(games):
    assert {game.end_reason for game in games} == {"win", "wall", "body", "starved", "step_cap"}
    for document in map(record, games):
        validator("rollout").validate(json.loads(json.dumps(document)))
        steps, summary = document["steps"], document["summary"]
        assert [step["done"] for step in steps] == [False] * (summary["steps"] - 1) + [True]
        assert len(steps[-1]["snake_next"]) == summary["length_max"]
        assert sum(step["reward"] for step in steps) == pytest.approx(summary["reward_total"], abs=1e-3)
        assert ("food_next" in steps[-1]) == (summary["end_reason"] != "win")


def test_the_steps_are_what_the_engine_goes_through_from_the_recorded_seed(games):
    for game in games:
        boards = Boards.new(game.rules, [game.seed])
        for step in record(game)["steps"]:
            state = boards.games[0]
            head, tail, food = boards.points([state["head"], state["tail"], state["food"]]).tolist()
            assert (step["snake"][0], step["snake"][-1], step["food"]) == (head, tail, food)
            assert (len(step["snake"]), step["dir"]) == (state["length"], DIRECTIONS[state["direction"]])
            reward = boards.step(np.array([ACTIONS.index(step["action"])]))[0]
            assert step["reward"] == pytest.approx(reward, abs=1e-5)


def test_probabilities_survive_to_within_a_byte(games):
    kept = [step["probabilities"] for step in record(games[0])["steps"]]
    assert np.abs(np.array(kept) - games[0].probabilities).max() < 1 / 255


def test_a_teachers_game_has_no_rewards_and_no_probabilities():
    document = record(teacher_games(4, 500)[0], "train")
    assert document["meta"]["collect_id"] == "000000012"
    assert document["meta"]["rollout_id"] == "000000012-3"
    assert not {"reward", "probabilities"} & set(document["steps"][0])


@pytest.mark.parametrize(("length", "written"), [(2048, 2048), (2049, 0)])
def test_steps_are_written_whole_or_not_at_all(length, written):
    document = record(teacher_games(20, length, 1)[0])
    assert (document["summary"]["steps"], len(document["steps"])) == (length, written)
    assert recording.steps_window(document, length - 1, 5)[0]["done"] is True


def test_a_window_of_the_trace_equals_that_part_of_the_steps(games):
    game = max(games, key=lambda game: game.steps)
    steps, bare = record(game)["steps"], record(game, with_steps=False)
    for offset, limit in itertools.product((0, 7, game.steps - 1, game.steps, game.steps + 9), (0, 1, 30)):
        assert recording.steps_window(bare, offset, limit) == steps[offset : offset + limit]


def test_a_file_with_only_steps_plays_too(tmp_path, games):
    recording.write_rollout(tmp_path / "game.json", record(games[0]))
    edit_json(tmp_path / "game.json", lambda document: document.pop("trace"))
    window = recording.steps_window(recording.read_rollout(tmp_path / "game.json"), 1, 2)
    assert window == record(games[0])["steps"][1:3]


@pytest.mark.parametrize(
    "change",
    [
        {"actions": "SS"},
        {"actions": "X" * 40},
        {"actions": "S" * 40},
        {"actions": 7},
        {"foods": []},
        {"foods": [["a", None]]},
        {"start": {"snake": [], "dir": "U"}},
        {"probabilities": "AAAA"},
        {"version": 2},
    ],
)
def test_a_trace_that_does_not_replay_is_refused_by_name(tmp_path, change):
    recording.write_rollout(tmp_path / "game.json", record(teacher_games(10, 40)[0]))
    edit_json(tmp_path / "game.json", lambda document: document["trace"].update(change))
    with pytest.raises(MissingData, match=r"game\.json"):
        recording.read_rollout(tmp_path / "game.json")
