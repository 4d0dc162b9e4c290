import itertools
import json
import pickle
import zipfile

import pytest
import torch

from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.formats.pins import PinFolder
from tests.support.commands import run, succeed
from tests.support.faults import FailingOperation, on_disk
from tests.support.folders import DAMAGES, contents
from tests.system.mock_folder import fill_with_mock_data
from training.policies.checkpoints import read_checkpoint
from training.policies.names import find_policy

NAME = "冠军 [No.1] snake 👩\u200d💻"


@pytest.fixture
def mock_data(data_dir):
    fill_with_mock_data(data_dir)


def pinned():
    return [pin["name"] for pin in succeed("pin list --json").document]


def test_a_pin_outlives_a_reset_and_plays_as_its_checkpoint_did(mock_data):
    stored_run = json.loads(StagePhase(30, "bc").run.read_text())
    before = succeed("evaluate 30/bc/12 --size 6 --games 5 --json").document
    pin = succeed("pin add 30/bc/12 --json", f"  {NAME} ").document
    succeed("stage reset 30 --yes")
    assert (pin["name"], pin["size"], pin["checkpoint_id"], pin["run"]) == (NAME, 30, "000000012", stored_run)
    assert succeed("evaluate --size 6 --games 5 --json", NAME).document == before | {"policy": NAME}
    assert NAME in succeed("pin list").out
    succeed("pin remove", NAME.upper())
    assert pinned() == []
    assert "no policy named" in run("evaluate", NAME).refusal
    assert "no pin" in run("pin remove", NAME).refusal


def test_a_file_and_a_pin_can_be_pinned_but_a_teacher_cannot(mock_data):
    path = checkpoints.find(StagePhase(20, "ppo"), "best").file()
    first = succeed("pin add --json", path, "one").document
    second = succeed("pin add one two --json").document
    assert (first["source"], second["source"], second["size"], second["phase"]) == (
        path.name,
        "one",
        20,
        "ppo",
    )
    assert "no weights" in run("pin add teacher:tree three").refusal
    assert "pin add POLICY NAME" in run("pin add one my snake").refusal
    assert pinned() == ["two", "one"]


def test_a_name_that_could_be_misread_or_is_taken_is_refused(mock_data, data_dir):
    succeed("pin add 10/ppo/best", "Café one")
    before = contents(data_dir)
    paths = ["..", "../x", "/tmp/x", "a\\b", "x.PT", "10/ppo/best", "teacher:tree"]
    for name in [*paths, "", " ", "a\0b", "a\u202eb", "\udcff", "Best", "none", "x" * 65]:
        assert "a pin's name" in run("pin add 10/bc/best", name).refusal, name
    for name in ["Café one", "CAFÉ  ONE", "Cafe\u0301 one", "Ｃafé one"]:
        assert "already a pin" in run("pin add 10/bc/best", name).refusal, name
    assert contents(data_dir) == before


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [DAMAGES["missing"], DAMAGES["truncated"], flip_a_byte])
def test_damaged_weights_are_not_pinned(mock_data, data_dir, damage):
    path = checkpoints.find(StagePhase(10, "ppo"), "best").file()
    damage(path)
    assert path.name in run("pin add 10/ppo/best keeper").refusal
    assert not list(data_dir.glob("pins/*"))


def test_reading_a_foreign_file_runs_none_of_its_code(tmp_path):
    class Toucher:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    with zipfile.ZipFile(tmp_path / "foreign.pt", "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps(Toucher()))
    assert "no Snake policy" in run("pin add", tmp_path / "foreign.pt", "keeper").refusal
    assert not (tmp_path / "touched").exists()


def test_a_damaged_pin_hides_no_other_and_can_be_removed(mock_data):
    for name in ("whole", "broken"):
        succeed("pin add 10/ppo/best", name)
    DAMAGES["truncated"](PinFolder.named("broken").record)
    assert pinned() == ["whole"]
    assert "pin.json is damaged" in run("pin add broken again").refusal
    succeed("pin remove broken")


@pytest.fixture
def train():
    flags = "--set snake.ranking_games=0 --set snake.device=cpu --set bc.eval_max_steps=20"
    return lambda line, *more: succeed(f"train --rounds 0 {flags} --set ppo.eval_max_steps=20 {line}", *more)


def same_weights(one, other):
    first, second = (read_checkpoint(find_policy(name).weights())["weights"] for name in (one, other))
    return all(torch.equal(first[name], second[name]) for name in first)


def test_the_first_stage_of_a_course_starts_from_a_pin_and_the_next_from_that_stage(train):
    succeed("pin add pretrained:10", NAME)
    train("--stage 4,5 --inherit", NAME)
    first, second = (json.loads(StagePhase(size, "bc").run.read_text()) for size in (4, 5))
    assert same_weights("4/bc/0", "pretrained:10")
    assert (first["recipe"], first["parent"]["type"], first["parent"]["name"]) == ("fast", "pin", NAME)
    assert second["parent"]["path"] == "stages/4/ppo/checkpoints/best/000000000.pt"


def test_ppo_alone_says_that_it_takes_no_named_parent(train):
    train("--stage 4 --phase bc --recipe fast")
    assert "which this does not train" in train("--stage 4 --phase ppo --inherit pretrained:10").err
    assert not same_weights("4/bc/best", "pretrained:10")


@pytest.mark.parametrize("with_notes", [False, True])
@pytest.mark.parametrize("line", ["pin add pretrained:10 mine", "pin remove mine"])
def test_a_command_that_is_killed_leaves_a_whole_pin_or_none(line, with_notes):
    folder = PinFolder.named("mine")
    notes = folder.root / "notes.txt"
    if with_notes:
        folder.root.mkdir(parents=True)
        notes.write_text("mine")
    for number in itertools.count(1):
        if "remove" in line:
            succeed("pin add pretrained:10 mine")
        with on_disk(FailingOperation(number, crash=True)) as disk:
            run(line)
        assert sorted(path.name for path in folder.own_files()) in ([], ["pin.json", "weights.pt"])
        if not folder.exists():
            succeed("pin add pretrained:10 mine")
        succeed("pin remove mine")
        left = [path.name for path in folder.root.parent.rglob("*")]
        assert left == ([folder.id, notes.name] if with_notes else [])
        if not disk.fired:
            break
    assert number > 3
