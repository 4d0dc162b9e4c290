"""A stage's `state.json`."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from stages.errors import MissingData
from stages.storage import checkpoints, files
from stages.storage.files import Shape
from stages.storage.locks import state_lock
from stages.storage.paths import PhaseFolder, state_path
from stages.terms import PHASES, STATUSES, PhaseName, Status, now_ms
from stages.transitions import current_phase

SHAPE: Shape = {
    "bc_status": str,
    "ppo_status": str,
    "bc_episode": int,
    "ppo_episode": int,
    "last_eval_coverage": float | int | None,
    "updated_at_ms": int,
    "last_status_change_at_ms": int | None,
}


@dataclass(frozen=True)
class StageState:
    bc_status: Status = "not_started"
    ppo_status: Status = "not_started"
    bc_episode: int = 0
    ppo_episode: int = 0
    last_eval_coverage: float | None = None
    updated_at_ms: int = 0
    last_status_change_at_ms: int = 0

    @property
    def current_phase(self) -> PhaseName | None:
        return current_phase(self.bc_status, self.ppo_status)

    def status(self, phase: PhaseName) -> Status:
        return self.bc_status if phase == "bc" else self.ppo_status

    def episode(self, phase: PhaseName) -> int:
        return self.bc_episode if phase == "bc" else self.ppo_episode


def read_stored_state(size: int) -> StageState:
    document = files.read_json(state_path(size), SHAPE)
    if any(document[f"{phase}_status"] not in STATUSES for phase in PHASES):
        raise files.damaged(state_path(size), "a status is unknown")
    known = (field.name for field in fields(StageState))
    return StageState(**{name: document[name] for name in known if document.get(name) is not None})


def read_state(size: int) -> StageState:
    """Return the state, worked out afresh if the stored one is lost."""
    try:
        return read_stored_state(size)
    except MissingData:
        return rebuild_state(size)


def rebuild_state(size: int) -> StageState:
    """Read the state off the phases' folders. The last phase that has begun counts as paused."""
    found: dict[str, Any] = {}
    for phase in PHASES:
        folder = PhaseFolder(size, phase)
        if folder.run.is_file() or checkpoints.on_disk(folder, "latest"):
            episode = max(0, checkpoints.saved_episode(checkpoints.read_index(folder)))
            found |= {"bc_status": "completed", f"{phase}_status": "paused", f"{phase}_episode": episode}
    return StageState(**found)


def write_state(size: int, state: StageState) -> None:
    files.write_json(state_path(size), {**asdict(state), "current_phase": state.current_phase})


def update_phase(
    folder: PhaseFolder, *, status: Status | None = None, episode: int | None = None, **others: Any
) -> None:
    """Change what is given of one phase, and any `others` of the stage's own fields."""
    with state_lock():
        state, now = read_state(folder.size), now_ms()
        changes = {**others, "updated_at_ms": now}
        if status is not None and status != state.status(folder.phase):
            changes |= {f"{folder.phase}_status": status, "last_status_change_at_ms": now}
        if episode is not None:
            changes[f"{folder.phase}_episode"] = episode
        write_state(folder.size, replace(state, **changes))


def has_begun(folder: PhaseFolder) -> bool:
    """A reset counts once the state says so, and from then on readers ignore the folder's remains."""
    return read_state(folder.size).status(folder.phase) != "not_started"
