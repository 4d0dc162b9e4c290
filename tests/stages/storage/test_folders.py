import pytest

from stages.formats.experiments import ExperimentFolder
from stages.formats.rl_loop import LoopFolder
from stages.storage import files
from tests.support.faults import FullDisk, on_disk


@pytest.mark.parametrize("still_full", [False, True])
@pytest.mark.parametrize(("kind", "name"), [(ExperimentFolder, "experiment.json"), (LoopFolder, "run.json")])
def test_a_run_is_removed_on_a_full_disk_and_its_number_is_never_used_again(kind, name, still_full, data_dir):
    folder = kind.new()
    files.write_bytes(folder.root / name, b"{}" + b" " * 999)
    disk = FullDisk(data_dir)
    disk.fill()
    disk.capacity *= not still_full
    with on_disk(disk):
        folder.remove()
    assert (kind.every(), list(data_dir.rglob(name)), kind.new().number) == ([], [], 2)
