"""The list of stages, each one's folder, and the state of its two phases."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from stages.errors import MissingData
from stages.formats import checkpoints, events
from stages.formats.phase import PhaseFolder
from stages.storage import files, records
from stages.storage.folders import Folder, Inside
from stages.storage.locks import state_lock
from stages.storage.paths import data_root
from stages.storage.records import Record
from stages.terms import DEFAULT_SIZES, PHASES, PhaseName, Status, check_choice, now_ms
from stages.transitions import current_phase


class StageList(Record):
    stages: list[Annotated[int, Field(ge=2)]]


class StageDescription(Record):
    stage_id: int
    size: int
    created_at_ms: int


class StageState(Record):
    bc_status: Status
    ppo_status: Status
    current_phase: PhaseName | None = None
    bc_episode: int
    ppo_episode: int
    last_eval_coverage: float | None = None
    updated_at_ms: int
    last_status_change_at_ms: int | None = None
    bc_skipped: bool = Field(default=False, description="It began with its second phase. BC is `completed`.")

    @classmethod
    def blank(cls, now: int = 0) -> "StageState":
        return cls(
            bc_status="not_started",
            ppo_status="not_started",
            bc_episode=0,
            ppo_episode=0,
            updated_at_ms=now,
            last_status_change_at_ms=now,
        )

    def changed(self, **changes: object) -> "StageState":
        state = self.replace(**changes)
        return state.replace(current_phase=current_phase(state.bc_status, state.ppo_status))

    def status_of(self, phase: PhaseName) -> Status:
        return self.bc_status if phase == "bc" else self.ppo_status

    def has_begun(self, phase: PhaseName) -> bool:
        return self.status_of(phase) != "not_started" and not (phase == "bc" and self.bc_skipped)

    def episode_of(self, phase: PhaseName) -> int:
        return self.bc_episode if phase == "bc" else self.ppo_episode


class StageFolder(Folder):
    FILES = (r"(stage|state)\.json", *(f"(bc|ppo)/{pattern}" for pattern in PhaseFolder.FILES))
    description = Inside("stage.json")
    state = Inside("state.json")

    def __init__(self, size: int) -> None:
        super().__init__(f"stages/{size}")


class StagePhase(PhaseFolder):
    """A phase of the curriculum. Its stage's `state.json` says how it stands."""

    def __init__(self, size: int, phase: PhaseName) -> None:
        super().__init__(f"stages/{size}/{phase}", size, phase)

    def __str__(self) -> str:
        return f"Stage {self.size} {self.algorithm()}"

    @property
    def name(self) -> str:
        return f"{self.size}/{self.phase}"

    def status(self) -> Status:
        return read_state(self.size).status_of(self.phase)

    def has_begun(self) -> bool:
        return read_state(self.size).has_begun(self.phase)

    def episodes_noted(self) -> int:
        return read_state(self.size).episode_of(self.phase)

    def note(self, *, status: Status | None = None, episode: int | None = None, **others: object) -> None:
        with state_lock():
            state, now = read_state(self.size), now_ms()
            changes = {**others, "updated_at_ms": now}
            if status is not None and status != state.status_of(self.phase):
                changes |= {f"{self.phase}_status": status, "last_status_change_at_ms": now}
            if episode is not None:
                changes[f"{self.phase}_episode"] = episode
            records.write(StageFolder(self.size).state, state.changed(**changes))

    def note_event(self, event: str, **fields: object) -> None:
        events.record(event, stage_id=self.size, phase=self.phase, **fields)

    def check_none_newer(self) -> None:
        StageFolder(self.size).check_none_newer()


def read_state(size: int) -> StageState:
    state = records.read_if_sound(StageFolder(size).state, StageState) or _lost_state(size)
    is_past_bc = state.ppo_status != "not_started"
    skipped = is_past_bc and not state.bc_episode and not _holds_a_run(StagePhase(size, "bc"))
    return state.changed(bc_skipped=skipped)


def _lost_state(size: int) -> StageState:
    """It is read off the phases' folders. The last phase that has begun counts as paused."""
    found: dict[str, object] = {}
    for folder in filter(_holds_a_run, phases_of(size)):
        episode = max(0, checkpoints.read_index(folder).episode_saved)
        found |= {"bc_status": "completed", f"{folder.phase}_status": "paused"}
        found[f"{folder.phase}_episode"] = episode
    return StageState.blank().changed(**found)


def _holds_a_run(folder: StagePhase) -> bool:
    return folder.run.is_file() or bool(checkpoints.on_disk(folder, "latest"))


def stage_list_path() -> Path:
    return data_root() / "index.json"


def listed_sizes() -> list[int]:
    """Return the stages, smallest first. If the list is lost: the default ones, and any with a folder."""
    if stored := records.read_if_sound(stage_list_path(), StageList):
        return sorted(set(stored.stages))
    names = (path.name for path in files.children(data_root() / "stages"))
    return sorted({*DEFAULT_SIZES, *(int(name) for name in names if name.isdecimal() and int(name) >= 2)})


def write_sizes(sizes: list[int]) -> None:
    stored = records.read_if_sound(stage_list_path(), StageList) or StageList(stages=[])
    records.write(stage_list_path(), stored.replace(stages=sorted(set(sizes))))


def previous_size(size: int) -> int | None:
    return max((other for other in listed_sizes() if other < size), default=None)


def check_listed(size: int) -> None:
    if size not in listed_sizes():
        raise MissingData("unknown_stage", f"There is no Stage {size}.")


def stage_phase(size: int, phase: str) -> StagePhase:
    """The phase that a user named, if there is one."""
    name = check_choice("phase", phase, PHASES)
    check_listed(size)
    return StagePhase(size, name)


def phases_of(*sizes: int) -> list[StagePhase]:
    return [StagePhase(size, phase) for size in sizes for phase in PHASES]


def begun_phases() -> list[StagePhase]:
    states = {size: read_state(size) for size in listed_sizes()}
    return [one for one in phases_of(*states) if states[one.size].has_begun(one.phase)]


def prepare_data_folder() -> None:
    """What every start-up does: make whatever is missing of the list and of the stages on it."""
    with state_lock():
        sizes = listed_sizes()
        if records.read_if_sound(stage_list_path(), StageList) is None:
            write_sizes(sizes)
        for size in sizes:
            ensure_stage(size)


def ensure_stage(size: int) -> None:
    stage = StageFolder(size)
    if stage.description.is_file() and stage.state.is_file():
        return
    with state_lock():
        now = now_ms()
        if not stage.state.is_file():
            records.write(
                stage.state, read_state(size).changed(updated_at_ms=now, last_status_change_at_ms=now)
            )
        for folder in phases_of(size):
            if not folder.root.is_dir():
                folder.build()
        if not stage.description.is_file():
            records.write(stage.description, StageDescription(stage_id=size, size=size, created_at_ms=now))
