"""The comparisons that the server has made. Each keeps its games, so it outlives the weights that played."""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import orjson

from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.paths import data_root

REQUEST: Shape = {
    **dict.fromkeys(("policies", "players"), list),
    **dict.fromkeys(("size", "games", "seed", "created_at_ms"), int),
}
RESULT: Shape = {
    "confidence": float,
    "verdict": dict,
    **dict.fromkeys(("scores", "pairs", "seeds", "outcomes"), list),
}


@dataclass(frozen=True)
class ComparisonFolder:
    id: str

    @property
    def root(self) -> Path:
        return data_root() / "comparisons" / self.id

    @property
    def request(self) -> Path:
        return self.root / "comparison.json"

    @property
    def games(self) -> Path:
        return self.root / "games.zip"

    @property
    def result(self) -> Path:
        """Written last: the comparison counts as made once this is there."""
        return self.root / "result.json"


def comparison_folders() -> list[ComparisonFolder]:
    names = (path.name for path in files.children(data_root() / "comparisons"))
    return [ComparisonFolder(name) for name in names if re.fullmatch("[0-9a-f]{32}", name)]


def find_folder(comparison_id: str) -> ComparisonFolder:
    if ComparisonFolder(comparison_id) not in comparison_folders():
        raise MissingData("unknown_comparison", f"There is no comparison {comparison_id!r}.")
    return ComparisonFolder(comparison_id)


def read_request(folder: ComparisonFolder) -> Document:
    return files.read_json(folder.request, REQUEST)


def read_result(folder: ComparisonFolder) -> Document | None:
    return files.read_json(folder.result, RESULT) if folder.result.exists() else None


def game_member(policy: int, game: int) -> str:
    return f"{policy}/{game}.json"


def comparison_game(comparison_id: str, policy: int, game: int) -> Document:
    """The rollout of one policy on one seed. Both are counted from 0."""
    folder = find_folder(comparison_id)
    if not folder.result.exists():
        raise MissingData("unknown_rollout", f"Comparison {comparison_id} has not played its games.")
    try:
        with zipfile.ZipFile(folder.games) as archive:
            return dict(orjson.loads(archive.read(game_member(policy, game))))
    except KeyError:
        message = f"Comparison {comparison_id} has no game {game} of policy {policy}."
        raise MissingData("unknown_rollout", message) from None
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise files.damaged(folder.games, "its games cannot be read") from None


def check(folder: ComparisonFolder) -> None:
    """Raise unless its records can be read, and its last game too if it has finished."""
    request = read_request(folder)
    if read_result(folder):
        comparison_game(folder.id, len(request["policies"]) - 1, request["games"] - 1)
