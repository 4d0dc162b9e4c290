"""Pinned checkpoints: copies under names of the user's choosing, which no trimming or reset touches."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from stages.errors import BadParameter, MissingData, StateConflict
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.locks import short_lock
from stages.storage.paths import data_root, locate, relative
from stages.terms import INHERIT_CHOICES, now_ms

MAX_NAME_LENGTH = 64
FACTS: Shape = {
    "size": int,
    "network": str,
    **dict.fromkeys(("phase", "checkpoint_id", "run_id", "recipe"), str | None),
    **dict.fromkeys(("stage_id", "seed", "episode", "games", "wins"), int | None),
    "coverage": float | int | None,
}
RECORD: Shape = {"name": str, "source": str, "created_at_ms": int, **FACTS, "run": dict | None}


@dataclass(frozen=True)
class PinFolder:
    key: str

    @classmethod
    def named(cls, name: str) -> "PinFolder":
        """A digest, so that a name is never a path, and names that look alike are one pin on any disk."""
        return cls(hashlib.sha256(_folded(name).encode(errors="replace")).hexdigest()[:16])

    @property
    def root(self) -> Path:
        return data_root() / "pins" / self.key

    @property
    def record(self) -> Path:
        return self.root / "pin.json"

    @property
    def weights(self) -> Path:
        return self.root / "weights.pt"


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def check_name(name: str) -> str:
    """Return the name without stray spaces, unless it could be taken for a path, a flag or another policy."""
    tidy, folded = " ".join(name.split()), _folded(name)
    faults = {
        f"must have 1 to {MAX_NAME_LENGTH} characters": not 1 <= len(tidy) <= MAX_NAME_LENGTH,
        "may hold only visible characters and spaces": not tidy.isprintable(),
        "may not hold / \\ or :": bool(set(name) & set("/\\:")),
        "may not begin with . or -, or end in .pt": folded.startswith((".", "-")) or folded.endswith(".pt"),
        f"may not be {', '.join(INHERIT_CHOICES)}": folded in INHERIT_CHOICES,
    }
    for fault, found in faults.items():
        if found:
            raise BadParameter("bad_pin_name", f"{name[:80]!r} will not do: a pin's name {fault}.")
    return tidy


def pin_folders() -> list[PinFolder]:
    names = (path.name for path in files.children(data_root() / "pins"))
    return [PinFolder(name) for name in names if re.fullmatch("[0-9a-f]{16}", name)]


def is_pinned(name: str) -> bool:
    return PinFolder.named(name).root.exists()


def find_folder(name: str) -> PinFolder:
    if not is_pinned(name):
        raise MissingData("unknown_pin", f"There is no pin {name!r}.")
    return PinFolder.named(name)


def weights_of(name: str) -> Path:
    return locate(relative(find_folder(name).weights))


def read_pin(folder: PinFolder) -> Document:
    record = files.read_json(folder.record, RECORD)
    if PinFolder.named(record["name"]) != folder:
        raise files.damaged(folder.record, "it is another pin's")
    return record


def write_pin(name: str, weights: bytes, facts: Document) -> None:
    """The pin is made beside its place and renamed into it, so that it is whole or absent."""
    name = check_name(name)
    folder, draft = PinFolder.named(name), PinFolder(f".draft{files.DRAFT_SUFFIX}")
    with short_lock("pins"):
        if is_pinned(name):
            message = f"There is already a pin {name!r}, whatever the case: remove it, or take another name."
            raise StateConflict("pin_exists", message)
        try:
            files.write_bytes(draft.weights, weights)
            files.write_json(draft.record, {"name": name, "created_at_ms": now_ms(), **facts})
            with files.changing(folder.root):
                draft.root.rename(folder.root)
        finally:
            files.remove(draft.root)


def remove_pin(name: str) -> None:
    with short_lock("pins"):
        files.remove(find_folder(name).root)
