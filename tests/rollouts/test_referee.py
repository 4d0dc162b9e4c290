"""Games from anywhere are replayed by the engine's own rules."""

import json

import numpy as np
import pytest

from rollouts import brought, recording
from rollouts.export.full_form import full_form
from rollouts.game.boards import Boards
from rollouts.game.bots import greedy_moves, random_moves
from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import Rules
from rollouts.patterns import patterns_of
from rollouts.referee import replay
from stages.errors import BadParameter, SnakeLabError
from training.registry import teacher_for

PLAYERS = {
    "random": random_moves,
    "greedy": greedy_moves,
    "teacher": lambda boards: (teacher_for("tree", boards.size).best_moves(boards), None),
    "circling": lambda boards: (np.zeros(len(boards), np.int64), None),
}


def played(player, rules, count=8):
    batch = RolloutBatch(rules, range(count), record=count)
    while not batch.over:
        batch.advance(PLAYERS[player])
    return batch.outcomes().recorded


def document(game):
    return recording.record(game, recording.Metadata("bc", "eval", 0, 0), 1)


def bare(game):
    steps = [
        {key: step[key] for key in ("snake", "food", "dir", "action")} for step in document(game)["steps"]
    ]
    return {"meta": {"size": game.rules.size}, "steps": steps}


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("rules", [Rules(4, 2048), Rules(5, 30), Rules(6, 2048)])
def test_the_referee_agrees_with_the_engine(player, rules):
    for game in played(player, rules):
        judged = replay(document(game), "it")
        assert document(judged)["trace"] == {
            it: v for it, v in document(game)["trace"].items() if it != "probabilities"
        }
        assert (judged.end_reason, judged.length) == (game.end_reason, game.length)
        assert judged.reward_total == pytest.approx(game.reward_total)
        # Bare steps have no seed, so the positions can only come from the file's own foods.
        steps, own = range(game.steps), replay(bare(game), "it")
        theirs, ours = Boards.during(own, steps), Boards.during(game, steps)
        assert [theirs.state(at) for at in steps] == [ours.state(at) for at in steps]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda it: it["steps"].pop(3), "step 3: `snake`"),
        (lambda it: it["steps"][0].update(food=it["steps"][0]["snake"][1]), "step 0: .* on the snake"),
        (lambda it: it["steps"][2].update(action="up"), "step 2: `action` is 'up'"),
        (lambda it: it["steps"][2].pop("dir"), "step 2: `dir` is missing"),
        (lambda it: it["steps"].append(it["steps"][-1]), "already ended"),
        (lambda it: it["steps"].insert(1, None), "step 1: a value"),
        (lambda it: it["meta"].update(coord="rc"), "meta.coord"),
        (lambda it: it["meta"].update(size="6"), "Board size"),
        (lambda it: it.update(steps=[]), "neither"),
    ],
)
def test_an_impossible_game_is_refused_by_file_and_step(spoil, cause):
    spoil(game := bare(played("greedy", Rules(6, 2048))[0]))
    with pytest.raises(BadParameter, match=f"^mine.json.*{cause}"):
        replay(game, "mine.json")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda steps: steps[4].update(action="?"), "step 4: `action` is \\?, but the `trace` gives"),
        (lambda steps: steps.pop(2), "step 2: `snake`"),
        (lambda steps: steps.pop(), "`steps` have ended"),
        (lambda steps: steps.append(steps[0]), "the `trace` has ended"),
    ],
)
def test_steps_that_contradict_their_trace_are_refused_by_every_reader(spoil, cause, tmp_path):
    game, path = document(played("greedy", Rules(6, 2048))[0]), tmp_path / "mine.json"
    spoil(game["steps"])
    recording.write_rollout(path, game)
    with pytest.raises(BadParameter, match=f"^mine.json.*{cause}"):
        replay(game, "mine.json")
    with pytest.raises(SnakeLabError, match=f"mine.json.*{cause}"):
        brought.brought_rollout(path)


@pytest.mark.parametrize("form", [document, bare])
def test_a_file_that_windows_saved_is_the_same_game(form, tmp_path):
    (game,), path = played("greedy", Rules(6, 2048), 1), tmp_path / "mine.json"
    path.write_text(json.dumps(form(game)), "utf-16")
    assert brought.brought_rollout(path)["trace"]["foods"] == game.foods.tolist()


@pytest.mark.parametrize(("amount", "cause"), [(float("nan"), "holds NaN"), ("n/a", "meta.rewards")])
def test_a_reward_that_is_no_number_is_named(amount, cause, tmp_path):
    game, path = document(played("greedy", Rules(6, 2048), 1)[0]), tmp_path / "mine.json"
    game["meta"]["rewards"]["food_reward"] = amount
    path.write_text(json.dumps(game))
    with pytest.raises(SnakeLabError, match=cause):
        brought.brought_rollout(path)


def test_only_the_trace_of_a_large_long_form_is_read(tmp_path, monkeypatch):
    short, path = document(played("teacher", Rules(6, 2048), 1)[0]) | {"steps": []}, tmp_path / "long.json"
    path.write_bytes(b"".join(full_form(short)))
    monkeypatch.setattr(brought, "LARGE_BYTES", 1000)
    assert brought.brought_rollout(path) == short


def test_a_turned_position_plays_as_the_position_does():
    (game,) = played("teacher", Rules(6, 2048), 1)
    boards = Boards.during(game, range(40))
    turned = boards.rotated(np.ones(40, np.int64))
    assert turned.state(9)["snake"] == [[5 - y, x] for x, y in boards.state(9)["snake"]]
    assert (turned.action_masks() == boards.action_masks()).all()
    assert (turned.step(game.actions[:40]) == boards.step(game.actions[:40])).all()


def test_the_patterns_count_each_death_and_each_food():
    games = played("greedy", Rules(6, 2048))
    found, steps = patterns_of(games), [document(game)["steps"] for game in games]
    assert {number: it.cell for it in found.deaths for number in it.games} == {
        number: own[-1]["snake"][0] for number, own in enumerate(steps)
    }
    first_meals = [1 + next(it["t"] for it in own if it["info"]["ate"]) for own in steps]
    assert vars(found.foods[0]) == {"length": 2, "games": 8, "mean_steps": np.mean(first_meals)}
