"""The policies that have a name, and what is known of each. None of it needs torch."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from stages.errors import BadParameter, MissingData
from stages.models import Checkpoint, Pin
from stages.models.base import every_phase, phase_folder
from stages.models.phase import run_facts
from stages.storage import files, pins
from stages.storage.checkpoints import read_whole
from stages.storage.files import Document
from stages.storage.headers import read_header
from training import pretrained
from training.runs.evolving.folders import evolved_policy, loop_folders
from training.runs.policy_names import resolve_policy, stage_checkpoint, unknown_policy

Kind = Literal["pretrained", "pin", "checkpoint", "evolved", "teacher"]
TEACHER_NAMES = ("teacher:tree", "teacher:cycle")


@dataclass(frozen=True)
class NamedPolicy:
    name: str
    kind: Kind
    file: Path | None = None  # a teacher has none
    facts: Document = field(default_factory=dict)  # those of `pins.FACTS` that are known
    run: Document | None = None  # the `run.json` that trained it

    def weights(self) -> Path:
        if self.file is None:
            raise BadParameter("bad_policy", f"{self.name} is a planner: it has no weights.")
        return self.file

    def summary(self) -> Document:
        return {"name": self.name, "kind": self.kind, **self.facts}


def find_policy(name: str) -> NamedPolicy:
    """Takes names only, never a path, so it is safe to hand it what a request says."""
    if name in TEACHER_NAMES:
        return NamedPolicy(name, "teacher")
    if name.startswith(pretrained.PREFIX):
        return _pretrained(pretrained.find(name))
    if checkpoint := stage_checkpoint(name):
        return _of_stage(name, checkpoint)
    if path := evolved_policy(name):
        return _trained(name, "evolved", path, {}, _run_at(path.parents[1] / "run.json"))
    if pins.is_pinned(name):
        return _pinned(Pin.objects.find(name))
    raise unknown_policy(name)


def find_policy_or_file(name: str) -> NamedPolicy:
    """For the command line, where a policy may also be a path."""
    if name.startswith("teacher:") or resolve_policy(name) != name:
        return find_policy(name)
    return _trained(Path(name).name, "checkpoint", Path(name), {}, None)


def every_policy() -> list[NamedPolicy]:
    """Whatever can play: a damaged file, or the RL Loop's result in another environment, is left out."""
    found = []
    for name in _names():
        with suppress(MissingData):
            found.append(find_policy(name))
    return found


def _names() -> Iterator[str]:
    yield from (one.name for one in pretrained.catalogue())
    yield from (pin.name for pin in Pin.objects.rows())
    for folder in every_phase():
        saved = Checkpoint.objects.of(folder.size, folder.phase)
        shelves, ids = [row.shelf for row in saved], sorted((row.id for row in saved), reverse=True)
        yield from (f"{folder.size}/{folder.phase}/{which}" for which in dict.fromkeys([*shelves, *ids]))
    yield from (f"evolve/{folder.number}/best" for folder in loop_folders())
    yield from TEACHER_NAMES


def _pretrained(shipped: pretrained.Pretrained) -> NamedPolicy:
    score = shipped.score
    facts = {"coverage": score["mean_coverage"], "games": score["games"], "wins": score["wins"]}
    run = {name: getattr(shipped, name) for name in ("command", "seed", "settings", "versions")}
    return _trained(
        shipped.name,
        "pretrained",
        shipped.checkpoint,
        facts | {"seed": shipped.seed, "recipe": shipped.recipe},
        run,
    )


def _of_stage(name: str, checkpoint: Checkpoint) -> NamedPolicy:
    folder = phase_folder(checkpoint.stage_id, checkpoint.phase)
    facts = vars(checkpoint) | {"checkpoint_id": checkpoint.id} | run_facts(folder)
    return _trained(name, "checkpoint", checkpoint.file(), facts, _run_at(folder.run))


def _pinned(pin: Pin) -> NamedPolicy:
    return _trained(pin.name, "pin", pins.weights_of(pin.name), vars(pin), pin.run)


def _trained(name: str, kind: Kind, file: Path, known: Document, run: Document | None) -> NamedPolicy:
    stated = known | read_header(file)
    facts = {fact: stated[fact] for fact in pins.FACTS if stated.get(fact) is not None}
    return NamedPolicy(name, kind, file, facts, run)


def _run_at(path: Path) -> Document | None:
    """Weights are of use even when the record of their run is lost."""
    with suppress(MissingData):
        return files.read_json(path, {})
    return None


def pin_policy(policy: NamedPolicy, name: str) -> Pin:
    weights = read_whole(policy.weights())
    pins.write_pin(name, weights, {"source": policy.name, **policy.facts, "run": policy.run})
    return Pin.objects.find(name)
