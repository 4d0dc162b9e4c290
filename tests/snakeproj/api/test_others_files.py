"""A user's files, and a newer release's, outlast whatever removes or repairs a folder of ours."""

import pytest
import torch

from stages.formats.pins import PinFolder
from tests.snakeproj.api.conftest import Api
from tests.snakeproj.api.test_comparisons import ask, play
from tests.snakeproj.api.test_evolve import FIRST, TINY
from tests.support.commands import findings, run, succeed
from tests.support.folders import contents, edit_json
from tests.support.scripted import queued, run_launch, train
from training.runs.kinds.comparison import ComparisonFolder

FOREIGN_NAMES = ("notes.txt", ".notes.tmp", "copy of best.pt", "backup/run.json")


def a_pin(api):
    api.post("pins", policy="pretrained:10", name="mine")
    return PinFolder.named("mine").root, "pins/mine/remove"


def a_comparison(api):
    made = play(api, ask(api, "teacher:tree", "teacher:cycle", games=1, size=4))["id"]
    return ComparisonFolder.find(made).root, f"comparisons/{made}/remove"


def an_rl_loop_run(api):
    api.post("evolve", env="Taxi", config=TINY.replace("episodes: 4", "episodes: 0"))
    run_launch(queued(FIRST))
    return FIRST.folder.root, "evolve/1/remove"


def plant_everywhere(root):
    folders = [root, *(path for path in root.rglob("*") if path.is_dir())]
    mine = {folder / name for folder in folders for name in FOREIGN_NAMES}
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    return mine


def files_in(root):
    return {path for path in root.rglob("*") if path.is_file()}


def mark_as_newer(path):
    if path.suffix == ".pt":
        stored = torch.load(path)
        torch.save(stored | {"format_version" if "format_version" in stored else "version": 2}, path)
    else:
        edit_json(path, lambda document: document.update(version=2))


@pytest.mark.parametrize("make", [a_pin, a_comparison, an_rl_loop_run])
def test_a_repair_and_a_removal_leave_just_the_users_files(make):
    api = Api()
    root, removal = make(api)
    mine = plant_everywhere(root)
    assert findings("doctor --repair", "repaired") == []
    assert api.post(removal) == []
    assert findings("doctor --repair", "problem") == []
    assert files_in(root) == mine
    assert api.refusal("post", removal)[0] == 404


def test_a_name_can_be_pinned_again_beside_the_files_that_its_removal_left():
    api = Api()
    root, removal = a_pin(api)
    mine = plant_everywhere(root)
    api.post(removal)
    a_pin(api)
    assert [pin["available"] for pin in api.get("pins")] == [True]
    assert files_in(root) > mine


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (a_pin, "pin.json"),
        (a_pin, "weights.pt"),
        (a_comparison, "result.json"),
        (an_rl_loop_run, "run.json"),
        (an_rl_loop_run, "state.pt"),
    ],
)
def test_a_newer_releases_folder_is_neither_removed_nor_repaired(make, name):
    api = Api()
    root, removal = make(api)
    mark_as_newer(root / name)
    before = contents(root)
    assert api.refusal("post", removal) == (409, 4001, "newer_release")
    [problem] = findings("doctor --repair", "problem")
    assert f"{name} was written by a newer release" in problem
    assert contents(root) == before


def test_mock_data_replaces_neither_a_users_files_nor_a_newer_releases(script, data_dir, monkeypatch):
    monkeypatch.setattr("snakeproj.mock_data.STORIES", ())  # it deletes before it makes anything
    train(1)
    mine = plant_everywhere(data_dir / "stages")
    for name in ("stages/10/bc/run.json", "stages/30/state.json", "index.json"):
        sound = (data_dir / name).read_bytes()
        (data_dir / name).write_text('{"version": 2}\n')
        before = contents(data_dir)
        assert f"{name} was written by a newer release" in str(run("mock_data --force").refusal)
        assert contents(data_dir) == before
        (data_dir / name).write_bytes(sound)
    assert {stage["status"] for stage in succeed("mock_data --force --json").document} == {"not_started"}
    assert files_in(data_dir) > mine
