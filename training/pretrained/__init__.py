"""The trained policies that ship with the package. The web process lists them, so nothing here is heavy.

Each has a folder named after its id, written by `scripts/ship_pretrained.py`.
"""

import json
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from stages.errors import BadParameter

FOLDER = Path(__file__).parent
PREFIX = "pretrained:"
ABOUT, CHECKPOINT, GAME = "about.json", "policy.pt", "game.json"


def id_of(recipe: str, size: int) -> str:
    return str(size) if recipe == "fast" else f"{recipe}-{size}"


@dataclass(frozen=True)
class Pretrained:
    size: int
    recipe: str
    command: str  # the one that trained it
    seed: int
    settings: dict[str, Any]
    versions: dict[str, str]
    score: dict[str, Any]  # what `evaluate` gives

    @property
    def id(self) -> str:
        return id_of(self.recipe, self.size)

    @property
    def name(self) -> str:
        return f"{PREFIX}{self.id}"

    @property
    def checkpoint(self) -> Path:
        return FOLDER / self.id / CHECKPOINT

    @property
    def game(self) -> Path:
        """A rollout file of the first of the games that scored it."""
        return FOLDER / self.id / GAME


@cache
def catalogue() -> list[Pretrained]:
    documents = (json.loads(path.read_bytes()) for path in FOLDER.glob(f"*/{ABOUT}"))
    found = (Pretrained(**{one.name: about[one.name] for one in fields(Pretrained)}) for about in documents)
    return sorted(found, key=lambda one: (one.recipe, one.size))


def find(name: str) -> Pretrained:
    by_name = {one.name: one for one in catalogue()}
    if name not in by_name:
        raise BadParameter("bad_policy", f"There is no policy {name!r}; there are {', '.join(by_name)}.")
    return by_name[name]


def checkpoint_or_path(name: str) -> str:
    """The file of a pretrained policy, or any other name as it is."""
    return str(find(name).checkpoint) if name.startswith(PREFIX) else name
