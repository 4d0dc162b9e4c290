"""Pinned checkpoints: copies under names of the user's choosing, which no trimming or reset touches."""

import hashlib
import re
from pathlib import Path
from typing import Literal

from pydantic import Field

from stages.errors import BadParameter, MissingData, StateConflict
from stages.storage import files, records
from stages.storage.folders import Inside, KeptFolder
from stages.storage.headers import is_readable
from stages.storage.locks import state_lock
from stages.storage.records import JsonObject, Maybe, Record
from stages.terms import INHERIT_CHOICES, folded, is_visible

MAX_NAME_LENGTH = 64

Form = Literal["checkpoint", "onnx", "sb3", "python", "program", "built_in"]
SUFFIXES: dict[Form, str] = {
    "checkpoint": ".pt",
    "onnx": ".onnx",
    "sb3": ".zip",
    "python": ".pyz",
    "program": ".bot",
}
ANY_SUFFIX = f"({'|'.join(map(re.escape, SUFFIXES.values()))})"
BOT_FORMS = ("python", "program")
RUNS_CODE = ("sb3", *BOT_FORMS)


class PolicyFacts(Record):
    """What is known of where a policy came from."""

    name: str
    form: Form = Field(default="checkpoint", description="Only a checkpoint can be trained further.")
    assisted: Maybe[bool] = Field(default=None, description="A mask or hand-written skills help it move.")
    size: int | None = Field(default=None, description="The board that it was trained on.")
    network: str | None = None
    algorithm: Maybe[str] = Field(default=None, description="That last trained it, such as PPO.")
    stage_id: int | None = None
    phase: str | None = None
    checkpoint_id: str | None = None
    episode: int | None = None
    coverage: float | None = Field(default=None, description="In its own eval, as `games` and `wins` are.")
    games: int | None = None
    wins: int | None = None
    games_cut: Maybe[int] = Field(default=None, description="By the step cap, with the snake still alive.")
    run_id: str | None = None
    recipe: str | None = None
    seed: int | None = None


class PinFacts(PolicyFacts):
    source: str = Field(description="The policy that was pinned.")
    network: str
    created_at_ms: int


class PinRecord(PinFacts):
    run: JsonObject | None = None  # the `run.json` that trained it
    sha256: Maybe[str] = None  # of an outside agent's file


class PinFolder(KeptFolder):
    HOME, ID = "pins", "[0-9a-f]{16}"
    FILES = (rf"(pin\.json|weights{ANY_SUFFIX})",)
    record = Inside("pin.json")
    weights = Inside("weights.pt")

    @classmethod
    def named(cls, name: str) -> "PinFolder":
        return cls.of_id(name_digest(name))

    @classmethod
    def find(cls, name: str) -> "PinFolder":
        if not cls.named(name).exists():
            raise MissingData("unknown_pin", f"There is no pin {name!r}.")
        return cls.named(name)

    def file(self, form: Form) -> Path | None:
        return self.weights.with_suffix(SUFFIXES[form]) if form in SUFFIXES else None

    def is_available(self, record: PinRecord) -> bool:
        if (path := self.file(record.form)) is None:
            return True
        return is_readable(path) if record.form == "checkpoint" else _digest(path) == record.sha256

    def read(self) -> PinRecord:
        record = records.read_polled(self.record, PinRecord)
        if PinFolder.named(record.name) != self:
            raise files.damaged(self.record, "it is another pin's")
        return record


@files.cached_until_changed
def _digest(path: Path) -> str:
    return hashlib.sha256(files.read_bytes(path)).hexdigest() if path.is_file() else ""


def name_digest(name: str) -> str:
    """A folder's id: so a name is never a path, and names that look alike are one on any disk."""
    return hashlib.sha256(folded(name).encode(errors="replace")).hexdigest()[:16]


def name_fault(name: str) -> str | None:
    """A name must not be taken for a path, a flag or another policy."""
    tidy, plain = " ".join(name.split()), folded(name)
    faults = {
        f"must have 1 to {MAX_NAME_LENGTH} characters": not 1 <= len(tidy) <= MAX_NAME_LENGTH,
        "may hold only visible characters and spaces": not is_visible(tidy),
        "may not hold / \\ or :": bool(set(name) & set("/\\:")),
        "may not begin with . or -, or end in .pt": plain.startswith((".", "-")) or plain.endswith(".pt"),
        f"may not be {', '.join(INHERIT_CHOICES)}": plain in INHERIT_CHOICES,
    }
    return next((fault for fault, found in faults.items() if found), None)


def write_pin(record: PinRecord, weights: bytes) -> PinFolder:
    """It is whole or absent, whenever the command is killed."""
    if fault := name_fault(record.name):
        raise BadParameter("bad_pin_name", f"{record.name[:80]!r} will not do: a pin's name {fault}.")
    name = " ".join(record.name.split())
    folder = PinFolder.named(name)
    with state_lock():
        if folder.exists():
            message = f"There is already a pin {name!r}, whatever the case: remove it, or take another name."
            raise StateConflict("pin_exists", message)
        with folder.made_anew() as draft:
            copy = draft.file(record.form)
            if copy:
                files.write_bytes(copy, weights)
                record = record if record.form == "checkpoint" else record.replace(sha256=_digest(copy))
            records.write(draft.record, record.replace(name=name))
    return folder
