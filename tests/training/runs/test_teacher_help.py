"""Every result says how a teacher helped."""

import shutil
import tarfile
from pathlib import Path

import pytest

from stages.formats.curriculum import StagePhase, begun_phases
from tests.support.commands import succeed
from tests.support.folders import edit_json, use_data_dir
from training.policies.checkpoints import read_checkpoint, save_tensors
from training.runs.phase import teacher_help
from training.settings.resolving import resolve

pytestmark = pytest.mark.usefixtures("script")

GUIDED = ["masking", "shaping", "privileged_critic", "safety"]
FAST = ["bc", *GUIDED, "imitation", "lookahead", "starts"]
TRAIN = "train --stage 6 --rounds 1"
FIXTURES = Path(__file__).parents[2] / "fixtures"


def help_of(line):
    return succeed(f"{line} --json").document["teacher_help"]


@pytest.mark.parametrize(
    ("recipe", "phase", "flags", "expected"),
    [
        ("scratch", "ppo", {}, []),
        ("scratch", "ppo", {"snake.teacher": "tree"}, ["masking", "safety", "starts"]),
        ("scratch", "bc", {"bc.demos": "mine"}, ["demonstrations"]),
        ("fast", "bc", {"bc.demos": "mine", "bc.student_samples": 8}, ["bc", "demonstrations"]),
        ("fast", "ppo", {"snake.teacher": "cycle"}, [*GUIDED, "starts"]),
        ("standard", "bc", {}, ["bc", "safety", "hard_positions"]),
        ("standard", "ppo", {}, ["safety", "hard_positions"]),
        ("vision", "ppo", {}, [*GUIDED, "imitation", "hard_positions", "starts"]),
    ],
)
def test_each_use_of_a_teacher_is_named(recipe, phase, flags, expected):
    assert teacher_help.of_settings(resolve(recipe, 6, phase, flags), phase) == expected


def test_train_says_it_in_a_line_and_in_a_list():
    assert help_of(f"{TRAIN} --recipe fast") == FAST
    assert "A teacher helped: BC on its moves, masking" in succeed("train --stage 6 --rounds 0").out
    assert "No teacher helped." in succeed(f"{TRAIN} --recipe scratch --start-over").out


@pytest.mark.slow
def test_unguided_ppo_on_untrained_weights_is_not_plain_ppo():
    flags = "--recipe fast --phase ppo --set ppo.guided=false --vary ppo.safety_weight=20,0"
    succeed(f"experiment run x --stage 6 --rounds 1 --games 1 {flags} --vary snake.teacher=tree,none")
    variants = succeed("experiment show x --json").document["variants"]
    assert [variant["teacher_help"] for variant in variants] == [["safety", "starts"], [], ["starts"], []]
    shown = succeed("experiment show x").out
    assert "ppo.safety_weight=0.0, snake.teacher=tree: A teacher helped: starting positions" in shown
    assert "snake.teacher=none: No teacher helped." in shown


def test_it_comes_with_shipped_weights():
    assert help_of(f"{TRAIN} --recipe scratch --inherit pretrained:10") == [*FAST, "inherited"]


@pytest.mark.parametrize(("recipe", "expected"), [("fast", [*FAST, "inherited"]), ("scratch", [])])
def test_it_travels_with_a_file_to_another_folder_and_through_a_pin(tmp_path, recipe, expected):
    succeed(f"{TRAIN} --recipe {recipe}")
    file = shutil.copy(StagePhase(6, "ppo").checkpoint("best", "000000001"), tmp_path / "brought.pt")
    use_data_dir(tmp_path / "other")
    succeed(f"pin add {file} brought")
    assert help_of(f"{TRAIN} --recipe scratch --inherit brought") == expected


@pytest.mark.parametrize("stamp", [None, "none", ["telepathy"], [{"a": 1}]])
def test_a_file_that_does_not_say_is_unknown_and_never_empty(tmp_path, stamp):
    succeed(f"{TRAIN} --recipe scratch")
    checkpoint = read_checkpoint(StagePhase(6, "ppo").checkpoint("best", "000000001"))
    save_tensors(tmp_path / "brought.pt", checkpoint | {"teacher_help": stamp})
    use_data_dir(tmp_path / "other")
    succeed(f"pin add {tmp_path / 'brought.pt'} brought")
    assert help_of(f"{TRAIN} --recipe scratch --inherit brought") == ["unknown"]


def test_a_repeat_does_not_believe_an_edited_file(tmp_path):
    succeed(f"{TRAIN} --recipe fast")
    original = StagePhase(6, "ppo").run
    edit_json(original, lambda run: run.update(teacher_help=[]))
    use_data_dir(tmp_path / "other")
    assert help_of(f"train --from-run {original}") == FAST


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ("0.1.0", ["bc", *GUIDED, "starts", "inherited", "unknown"]),
        ("8d73e9c", ["bc", *GUIDED, "lookahead", "starts", "inherited", "unknown"]),
    ],
)
def test_it_is_worked_out_for_the_runs_of_earlier_releases(tmp_path, release, expected):
    with tarfile.open(FIXTURES / f"data-{release}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    assert teacher_help.of_phase(StagePhase(4, "ppo")) == expected
    assert all("bc" in teacher_help.of_phase(folder) for folder in begun_phases())
