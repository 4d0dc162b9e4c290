"""A folder of games with their summary. An eval and a manual set both have this form."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from rollouts import recording
from rollouts.game.terms import PlayedGame
from rollouts.recording import SUMMARY, Occasion
from stages.errors import MissingData
from stages.storage import files, ownership
from stages.storage.files import Document, Shape
from stages.storage.paths import data_root, locate, relative
from stages.storage.ranking import Shelves
from stages.terms import SHELVES, episode_id

ENTRY: Shape = {
    **SUMMARY,
    "id": str,
    "episode": int,
    "created_at_ms": int,
    "path": str,
    "end_reason": str | None,
}


def record_all(games: list[PlayedGame], occasion: Occasion) -> list[Document]:
    return [recording.record(game, occasion, number) for number, game in enumerate(games, start=1)]


def summarize(games: list[Document]) -> Document:
    """A set's summary, from the summaries or the index entries of its games."""
    return {
        "coverage": fmean(game["coverage"] for game in games),
        "steps": round(fmean(game["steps"] for game in games)),
        "length_max": max(game["length_max"] for game in games),
        "reward_total": fmean(game["reward_total"] for game in games),
        "games": len(games),
        "wins": sum(game.get("end_reason") == "win" for game in games),
    }


def shelve_set(home: Path, name: str, games: list[Document], summary: Document, onto: Shelves) -> Shelves:
    """Write the set's files under `home`, and return the index that would include them."""
    entries = _write(home / "latest" / name, games, summary)
    winner = onto.challenger(entries)
    if winner is None:
        return onto.shelve(entries, None)
    return onto.shelve(entries, _write(home / "best" / name, [games[entries.index(winner)]], summary)[0])


def _write(folder: Path, games: list[Document], summary: Document) -> list[Document]:
    ownership.remove_own(folder)  # what an interrupted try left, which no index names
    paths = [folder / "rollouts" / recording.file_name(game) for game in games]
    for path, game in zip(paths, games, strict=True):
        recording.write_rollout(path, game)
    # The summary goes last, so that it marks a whole set.
    files.write_json(folder / "summary.json", summary)
    return [_entry(game, path) for path, game in zip(paths, games, strict=True)]


def _entry(game: Document, path: Path) -> Document:
    meta, summary = game["meta"], game["summary"]
    return {
        "id": meta["rollout_id"],
        "eval_id": episode_id(meta["episode"]),
        "episode": meta["episode"],
        **{name: summary[name] for name in (*SUMMARY, "end_reason") if name in summary},
        "created_at_ms": meta["created_at_ms"],
        "path": relative(path),
    }


def whole_sets(shelf: Path) -> list[Path]:
    own = filter(ownership.is_own_folder, files.children(shelf))
    return [folder for folder in own if (folder / "summary.json").is_file()]


def entries_in(folder: Path) -> Iterator[Document]:
    """Work out a set's index entries from those of its files that can be read."""
    for path in sorted(ownership.own_files(folder / "rollouts"), key=lambda p: (len(p.name), p.name)):
        with suppress(MissingData, KeyError, TypeError, ValueError):
            entry = _entry(recording.read_rollout(locate(relative(path))), path)
            if files.shape_fault(entry, ENTRY) is None:
                yield entry


def sweep(home: Path, *indexes: Shelves) -> None:
    """Delete the sets of which none of `indexes` names a game."""
    kept = {(data_root() / entry["path"]).parent.parent for shelves in indexes for entry in shelves.entries}
    for shelf in SHELVES:
        ownership.remove_own_but(home / shelf, kept)
