"""Where a phase's weights came from. Each checkpoint carries its ancestry, so no reset can lose it."""

from contextlib import suppress

from stages.errors import MissingData
from stages.models.base import every_phase
from stages.models.phase import run_facts
from stages.storage import checkpoints
from stages.storage.files import Document, shape_fault
from stages.storage.paths import PhaseFolder
from stages.storage.state import has_begun
from stages.terms import PHASES
from training.runs.description import RunDescription, read_run

FACTS = {
    **dict.fromkeys(("name", "phase", "id", "run_id", "recipe", "network", "weights_sha256"), str),
    **dict.fromkeys(("stage_id", "seed"), int),
}
MOST_GENERATIONS = 256


def ancestry(run: RunDescription) -> list[Document]:
    """The checkpoints that the run's weights descend from, its parent first."""
    line: list[Document] = []
    current: RunDescription | None = run
    while current and current.parent and len(line) < MOST_GENERATIONS:
        line.append(current.parent)
        if current.ancestors is not None:
            return known_facts(line + current.ancestors)
        current = _run_of(current.parent)
    return known_facts(line)


def known_facts(ancestors: object) -> list[Document]:
    """Keep what is well formed. An ancestry may come out of a checkpoint from anywhere."""
    listed = ancestors[:MOST_GENERATIONS] if isinstance(ancestors, list) else []
    return [
        {name: one[name] for name in FACTS if _holds(one, name)} for one in listed if isinstance(one, dict)
    ]


def _holds(ancestor: Document, name: str) -> bool:
    return not shape_fault(ancestor, {name: FACTS[name]}) and (name != "phase" or ancestor[name] in PHASES)


def name_of(ancestor: Document) -> str:
    place = (str(ancestor[part]) for part in ("stage_id", "phase", "id") if part in ancestor)
    return ancestor.get("name") or "/".join(place) or "an unnamed checkpoint"


def home_of(ancestor: Document) -> PhaseFolder | None:
    """The phase that trained `ancestor`, unless it has been reset since or was never in this data folder."""
    begun = (folder for folder in every_phase() if has_begun(folder))
    return next((one for one in begun if run_facts(one).get("run_id", "") == ancestor.get("run_id")), None)


def was_passed_over(folder: PhaseFolder) -> bool:
    """Whether this is a BC that never ran, because the stage's PPO repeats a run from elsewhere."""
    if folder.phase != "bc" or folder.run.exists() or checkpoints.on_disk(folder, "latest"):
        return False
    with suppress(MissingData):
        return read_run(PhaseFolder(folder.size, "ppo")).repeat_of is not None
    return False


def _run_of(ancestor: Document) -> RunDescription | None:
    home = home_of(ancestor)
    try:
        return read_run(home) if home else None
    except MissingData:
        return None
