import pytest

from rollouts.stored import manual
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.formats.pins import PinFolder
from stages.models import Checkpoint
from tests.support.commands import findings, run, succeed
from tests.support.folders import DAMAGES, as_read, contents, edit_json, episodes, names
from tests.support.games import teacher_games
from tests.support.scripted import launch, train
from training.runs.kinds.comparison import ComparisonFolder
from training.runs.lifecycle import control, slot
from training.runs.phase.description import read_run

BC = StagePhase(10, "bc")
ONE_OF_EACH_KIND = (
    "index.json",
    "stages/10/stage.json",
    "stages/10/state.json",
    "stages/10/bc/checkpoints/index.json",
    "stages/10/bc/checkpoints/best/000000004.pt",
    "stages/10/bc/checkpoints/latest/000000000.pt",
    "stages/10/bc/evals/index.json",
    "stages/10/bc/evals/latest/eval_000000002/summary.json",
    "stages/10/bc/manual/latest/eval_000000002/summary.json",
    "stages/10/bc/manual/latest/eval_000000002/rollouts/rollout_000000002-3.json",
    "stages/10/bc/train_rollouts/rollouts/rollout_000000003-1.json",
)


@pytest.fixture(autouse=True)
def trained(script):
    train(2)
    manual.store_set(BC, read_run(BC).run_id, "000000002", teacher_games(10, 6, 10), 1)


def test_a_sound_folder_passes_and_is_left_as_it_is(data_dir):
    before = contents(data_dir)
    result = run("doctor --repair")
    assert (result.refusal, result.out.splitlines()[-1]) == (None, "No problem found.")
    assert contents(data_dir) == before


@pytest.mark.parametrize("damage", ["truncated", "other json"])
def test_each_damaged_file_is_named_and_then_repaired(data_dir, damage):
    for path in ONE_OF_EACH_KIND:
        DAMAGES[damage](data_dir / path)
    before, found = contents(data_dir), " ".join(findings("doctor", "problem"))
    assert [path for path in ONE_OF_EACH_KIND if f" {path} " not in found] == []
    assert contents(data_dir) == before
    assert findings("doctor --repair", "problem") == []
    assert checkpoints.find(StagePhase(10, "bc"), "best").file().stem == "000000004"
    assert len(as_read()["manual"]) == 9
    train(1)
    assert episodes() == [1, 2, 3, 4, 5, 6]


def test_a_missing_checkpoint_is_named_and_one_lost_with_its_index_is_replaced():
    BC.checkpoint("best", "000000004").unlink()
    assert findings("doctor", "problem") == [
        "The file stages/10/bc/checkpoints/best/000000004.pt is missing."
    ]
    (BC.checkpoints / "index.json").unlink()
    assert findings("doctor --repair", "repaired")[1] == "Stage 10 BC has lost its best checkpoint."
    assert checkpoints.find(StagePhase(10, "bc"), "best").file().stem == "000000004"


def test_a_repair_sets_an_unreadable_file_aside_and_drops_a_torn_line():
    DAMAGES["truncated"](BC.checkpoint("latest", "000000002"))
    BC.metrics.write_bytes(BC.metrics.read_bytes() + b'{"stage_id')
    assert "`doctor --repair` mends 2" in run("doctor").refusal
    assert len(findings("doctor --repair", "repaired")) == 2
    assert (names(BC.root / "unreadable"), episodes()) == (["checkpoints-latest-000000002.pt"], [1, 2, 3, 4])


def test_a_damaged_pin_or_comparison_is_named_and_kept_and_half_a_pin_is_cleared_away(data_dir):
    succeed("pin add pretrained:10 mine")
    assert findings("doctor", "problem") == []
    pin, comparison = PinFolder.named("mine"), ComparisonFolder("comparisons/" + "a" * 32)
    DAMAGES["truncated"](pin.weights)
    comparison.root.mkdir(parents=True)
    comparison.request.touch()
    (data_dir / "pins" / ".0123456789abcdef.tmp").mkdir()
    left = findings("doctor --repair", "problem")
    assert [pin.root.name in left[0], comparison.id in left[1], len(left)] == [True, True, 2]
    assert (names(data_dir / "pins"), comparison.root.exists()) == ([pin.root.name], True)


def test_a_lost_run_file_stays_a_problem():
    BC.run.unlink()
    assert run("doctor --repair").refusal == "Error: Problems found: 1."


def test_a_live_run_is_left_alone_and_a_crashed_one_is_paused(monkeypatch):
    launch()
    assert "Stage 10 BC is training, so its files were not checked." in findings("doctor", "note")
    assert "stop it first" in run("doctor --repair").refusal
    for module in (slot, control):
        monkeypatch.setattr(module, "now_ms", lambda: 2**60)
    assert "says it is running" in findings("doctor --repair", "repaired")[0]
    assert findings("doctor", "problem") == []


def test_a_field_of_the_wrong_type_in_the_index_is_named_and_spoils_no_list():
    edit_json(BC.checkpoints / "index.json", lambda index: index["latest"][0].update(games="x"))
    assert {row.games for row in Checkpoint.objects.of(StagePhase(10, "bc"))} == {5}
    assert "'games' is missing or of the wrong type" in findings("doctor", "problem")[0]
