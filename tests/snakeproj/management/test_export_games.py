"""`export ROLLOUT --gif` and `--steps`."""

import json
import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageColor

from rollouts.export.painter import MARGIN, THEMES
from rollouts.game.terms import Rules
from rollouts.recording import Metadata, record, steps_window, write_rollout
from tests.support.commands import run, succeed
from tests.support.faults import FailingOperation, on_disk
from tests.support.folders import edit_json, validator
from tests.support.games import erratic_games, teacher_games
from tests.support.scripted import train

COLOURS = {name: ImageColor.getrgb(colour) for name, colour in THEMES["light"]._asdict().items()}


@pytest.fixture
def stored(tmp_path):
    def store(game, **changes):
        document = record(game, Metadata("bc", "eval", 1, 1), 1) | changes
        write_rollout(tmp_path / "game.json", document)
        return tmp_path / "game.json", document

    return store


def seen_in(picture, frame, size):
    """The head, the food and the rest of the snake, read off the middle of each cell."""
    picture.seek(frame)
    cell = (picture.width - 2 * MARGIN) // size
    middles = np.asarray(picture.convert("RGB"))[MARGIN + cell // 2 :: cell, MARGIN + cell // 2 :: cell]
    found = {"head": [], "food": [], "body": []}
    for y, x in np.ndindex(size, size):
        name = next((name for name, colour in COLOURS.items() if colour == tuple(middles[y, x])), "body")
        found.get(name if name not in ("neck", "tail") else "body", []).append([x, y])
    return found["head"], found["food"], sorted(found["body"])


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, {"steps": []}, {"trace": None}], ids=["both", "trace", "steps"])
def test_each_frame_of_a_gif_shows_its_step(stored, tmp_path, changes):
    [game] = teacher_games(5, 2048, 1)
    steps = stored(game)[1]["steps"]
    succeed("export", stored(game, **changes)[0], "--gif", tmp_path / "游戏 1.gif")
    picture = Image.open(tmp_path / "游戏 1.gif")
    assert (game.end_reason, picture.n_frames, picture.info["loop"]) == ("win", len(steps) + 1, 0)
    for step in steps[::7]:
        assert seen_in(picture, step["t"], 5) == (
            step["snake"][:1],
            [step["food"]],
            sorted(step["snake"][1:]),
        )
    full = steps[-1]["snake_next"]
    assert seen_in(picture, len(steps), 5) == (full[:1], [], sorted(full[1:]))
    assert picture.info["duration"] > 2000


@pytest.mark.slow
def test_a_long_game_is_thinned_and_still_ends_on_its_last_position(stored, tmp_path):
    path, document = stored(teacher_games(16, 2500, 1)[0])
    succeed("export", path, "--gif", tmp_path / "long.gif")
    picture, [last] = Image.open(tmp_path / "long.gif"), steps_window(document, 2499, 1)
    assert picture.n_frames == 400
    assert seen_in(picture, 399, 16)[::2] == (last["snake_next"][:1], sorted(last["snake_next"][1:]))


def test_the_full_form_of_a_trace_is_the_file_that_would_have_held_its_steps(stored, tmp_path):
    [game] = erratic_games(Rules(12, 600), 1, 0)
    whole = json.loads(stored(game)[0].read_text())
    result = succeed("export", stored(game, steps=[])[0], "--steps", tmp_path / "full.json", "--json")
    full = json.loads((tmp_path / "full.json").read_text())
    assert (full, result.document["steps"]) == (whole, 600)
    validator("rollout").validate(full | {"steps": full["steps"][-2:]})


@pytest.mark.slow
def test_the_full_form_is_never_in_memory_at_once(stored, tmp_path):
    path, _ = stored(teacher_games(24, 16_000, 1)[0])
    succeed("export", path, "--steps", tmp_path / "full.json")  # loads the command
    tracemalloc.start()
    try:
        written = succeed("export", path, "--steps", tmp_path / "full.json", "--json").document["bytes"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < written / 5


def test_games_in_the_data_folder_have_names(script, tmp_path):
    script.coverage = lambda episode: 0.5
    train(2)
    for which, prefix in (("latest", "000000004-1"), ("000000002-3", "000000002-3"), ("best", "0")):
        succeed(f"export 10/bc/eval/{which} --steps", tmp_path / "game")
        assert json.loads((tmp_path / "game").read_text())["meta"]["rollout_id"].startswith(prefix)
    assert "no manual rollout 'best'" in run("export 10/bc/manual/best --gif", tmp_path / "x").refusal


def test_a_refusal_or_a_failed_write_leaves_what_was_there(stored, tmp_path):
    path, _ = stored(teacher_games(5, 9, 1)[0], trace=None)
    target = tmp_path / "kept.gif"
    target.write_text("mine")
    refusals = {
        "there is no folder": [path, "--gif", tmp_path / "none" / "x.gif"],
        "give the name of a file": [path, "--gif", tmp_path],
        "also uses that file": [path, "--steps", path],
        "is missing": [tmp_path / "none.json", "--gif", target],
        "names no game": ["10/ppo/best", "--gif", target],
        "A name is like": ["x" * 300, "--gif", tmp_path / "new.gif"],
        "--size goes with --onnx": [path, "--gif", target, "--size", 5],
        "one of the arguments": [path],
    }
    for cause, arguments in refusals.items():
        assert cause in run("export", *arguments).refusal
    with on_disk(FailingOperation(5, crash=False)):
        assert "No space left" in run("export", path, "--gif", target).refusal
    edit_json(path, lambda game: game["steps"][4].update(snake=[[0, 0], [-1, 0]]))
    assert "not those of a game" in run("export", path, "--gif", target).refusal
    assert (target.read_text(), list(tmp_path.glob(".*"))) == ("mine", [])
