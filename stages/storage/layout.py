"""The list of stages, and the folders that each starts with."""

from dataclasses import replace

from stages.errors import MissingData
from stages.storage import files, ownership
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder, data_root, stage_dir, stage_index_path, state_path
from stages.storage.ranking import Shelves
from stages.storage.state import rebuild_state, write_state
from stages.terms import DEFAULT_SIZES, PHASES, SHELVES, now_ms


def read_stored_sizes() -> list[int]:
    sizes = files.read_json(stage_index_path(), {"stages": list})["stages"]
    if not all(type(size) is int and size >= 2 for size in sizes):
        raise files.damaged(stage_index_path(), "a stage is not a board size")
    return sorted(set(sizes))


def listed_sizes() -> list[int]:
    """Return the stages, smallest first. If the list is lost: the default ones, and any with a folder."""
    try:
        return read_stored_sizes()
    except MissingData:
        names = (path.name for path in files.children(data_root() / "stages"))
        return sorted({*DEFAULT_SIZES, *(int(name) for name in names if name.isdecimal() and int(name) >= 2)})


def write_sizes(sizes: list[int]) -> None:
    files.write_json(stage_index_path(), {"stages": sorted(set(sizes))})


def previous_size(size: int) -> int | None:
    return max((other for other in listed_sizes() if other < size), default=None)


def prepare_data_folder() -> None:
    """What every start-up does: make whatever is missing of the list and of the stages on it."""
    with state_lock():
        sizes = listed_sizes()
        try:
            read_stored_sizes()
        except MissingData:
            write_sizes(sizes)
        for size in sizes:
            ensure_stage(size)


def ensure_stage(size: int) -> None:
    description = stage_dir(size) / "stage.json"
    if description.is_file() and state_path(size).is_file():
        return
    with state_lock():
        now = now_ms()
        if not state_path(size).is_file():
            write_state(size, replace(rebuild_state(size), updated_at_ms=now, last_status_change_at_ms=now))
        for phase in PHASES:
            if not PhaseFolder(size, phase).root.is_dir():
                build_phase(PhaseFolder(size, phase))
        if not description.is_file():
            files.write_json(description, {"stage_id": size, "size": size, "created_at_ms": now})


def build_phase(folder: PhaseFolder) -> None:
    for home in (folder.checkpoints, folder.evals, folder.manual):
        for shelf in SHELVES:
            files.make_folder(home / shelf)
        files.write_json(home / "index.json", Shelves().document(), durable=False)
    files.write_bytes(folder.metrics, b"", durable=False)
    if folder.phase == "bc":
        files.make_folder(folder.train_rollouts)


def clear_phase(folder: PhaseFolder) -> None:
    ownership.remove_own(folder.run)
    files.remove(folder.runtime)
    ownership.remove_own(folder.root)
    build_phase(folder)
