"""The trained policies that ship with the package. The web process lists them, so nothing here is heavy.

Each has a folder named after its id, written by `scripts/ship_pretrained.py`.
"""

from functools import cache
from pathlib import Path

from stages.errors import BadParameter
from stages.storage import records
from stages.storage.records import JsonObject, Record
from training.scores import Score

FOLDER = Path(__file__).parent
PREFIX = "pretrained:"
ABOUT, CHECKPOINT, GAME = "about.json", "policy.pt", "game.json"
ANY_BOARD = "any"


class Pretrained(Record):
    size: int
    recipe: str
    command: str  # the one that trained it
    seed: int
    settings: dict[str, JsonObject]
    versions: dict[str, str]
    score: Score

    @property
    def serves_any_board(self) -> bool:
        return bool(self.settings["snake"].get("more_sizes"))

    @property
    def id(self) -> str:
        board = ANY_BOARD if self.serves_any_board else str(self.size)
        return board if self.recipe == "fast" else f"{self.recipe}-{board}"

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


def find(name: str) -> Pretrained:
    by_name = {one.name: one for one in catalogue()}
    if name not in by_name:
        raise BadParameter("bad_policy", f"There is no policy {name!r}; there are {', '.join(by_name)}.")
    return by_name[name]


@cache
def catalogue() -> list[Pretrained]:
    found = (records.read(path, Pretrained) for path in FOLDER.glob(f"*/{ABOUT}"))
    return sorted(found, key=lambda one: (one.recipe, one.serves_any_board, one.size))
