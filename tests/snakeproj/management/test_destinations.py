from pathlib import Path

import pytest

from tests.support.commands import run, succeed
from tests.support.folders import contents

COMPARE = "compare bot.py bot:greedy --size 4 --games 2 --csv"
GAME = "games/rollout_000000000-1.json"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text("act = lambda states: ['S'] * len(states)")
    Path("package.json").write_text('{"name": "mine"}')
    succeed("evaluate bot:random --size 4 --games 1 --record games")


def test_no_output_replaces_an_input_another_kind_of_file_or_the_labs_data(tmp_path, data_dir):
    succeed("pin add bot:greedy mine")
    succeed(f"export {GAME} --steps datas/game.json")
    Path("link").symlink_to(data_dir)
    Path("twin.json").hardlink_to(GAME)
    before = contents(tmp_path)
    refusals = {
        f"{COMPARE} bot.py": "also uses",
        f"export {GAME} --steps twin.json": "also uses",
        f"explain {GAME} --alternative ./{GAME}": "also uses",
        f"{COMPARE} package.json": "is no table",
        f"explain {GAME} --alternative package.json": "is no game",
        f"export {GAME} --gif bot.py": "is no GIF",
        "export pretrained:10 --onnx bot.py": "is no ONNX model",
        f"export {GAME} --steps link/game.json": "data folder",
        f"{COMPARE} datas/pins/ranks.csv": "data folder",
        "evaluate bot:random --record datas/pins": "data folder",
    }
    for line, cause in refusals.items():
        assert cause in run(line).refusal, line
    assert contents(tmp_path) == before


@pytest.mark.parametrize("line", [COMPARE, f"export {GAME} --gif", f"export {GAME} --steps"])
def test_an_output_replaces_an_empty_file_and_its_own_kind_under_any_name(line):
    Path("out").touch()
    succeed(line, "out")
    succeed(line, "out")
    assert Path("out").stat().st_size
