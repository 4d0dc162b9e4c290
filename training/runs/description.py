"""A phase's `run.json`: all that decides how it trains, fixed when it starts, and how far it has got."""

import platform
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from importlib import metadata
from pathlib import Path

from stages.errors import BadParameter
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.paths import PhaseFolder
from training.settings.phase import PHASE_SETTINGS, Settings
from training.settings.recipes import STANDARD, network_settings, resolve
from training.settings.schema import Overrides, changes

LIBRARIES = ("snakelab", "torch", "stable-baselines3", "gymnasium", "numpy", "numba")
SHAPE: Shape = {
    "run_id": str,
    "recipe": str,
    "seed": int,
    "settings": dict,
    "created_at_ms": int,
    "flags": dict,
    "versions": dict,
    "parent": dict | None,
    "device": str | None,
    "threads": int | None,
    "ancestors": list | None,
    "rounds": int | None,
    "to_budget": bool | None,
}
MILESTONE: Shape = {"rounds": int, "episode": int, "weights_sha256": str}
ORIGINAL: Shape = {"run_id": str, "device": str | None, "threads": int | None}


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


@dataclass(frozen=True)
class Milestone:
    """The weights at the end of a round."""

    rounds: int
    episode: int
    weights_sha256: str


@dataclass(frozen=True)
class Original:
    """The run that another repeats."""

    run_id: str
    device: str | None
    threads: int | None
    unbroken: Milestone | None
    matched: bool | None = None  # whether the repeat had the same weights at that milestone


@dataclass(frozen=True)
class RunDescription:
    run_id: str  # checkpoint ids repeat after a reset; this does not
    recipe: str
    seed: int
    settings: Settings
    created_at_ms: int
    flags: Overrides = field(default_factory=dict)  # the settings that came from the command line
    versions: dict[str, str] = field(default_factory=library_versions)
    parent: Document | None = None  # the checkpoint that the weights start from
    device: str | None = None
    threads: int | None = None  # their number decides the order of sums, and so the last bits
    ancestors: list[Document] | None = None  # the parent's own, nearest first, once it has been read
    rounds: int | None = None  # whole ones so far
    unbroken: Milestone | None = None  # the last whole round before the first resume
    repeat_of: Original | None = None
    to_budget: bool = False  # a worker pauses it when its budget is spent


def write_run(folder: PhaseFolder, run: RunDescription) -> None:
    where = {"stage_id": folder.size, "phase": folder.phase, "network": run.settings.snake.network}
    files.write_json(folder.run, where | asdict(run))


def read_run(folder: PhaseFolder) -> RunDescription:
    return parse_run(files.read_json(folder.run, SHAPE), folder.run)


def parse_run(document: Document, path: Path) -> RunDescription:
    """`document` has `SHAPE`, and was read from `path`."""
    sections = {"vit": {}} | document["settings"]  # earlier releases had the one shape, which is the default
    _part(sections, dict.fromkeys(vars(STANDARD), dict), path)
    _part(document.get("parent"), {"path": str}, path)
    pairs = ((f"{s}.{name}", value) for s in vars(STANDARD) for name, value in sections[s].items())
    try:
        settings = resolve(document["recipe"], PHASE_SETTINGS.parse(pairs, "settings", stored=True))
        flags = PHASE_SETTINGS.parse(document["flags"].items(), "flags", stored=True)
    except BadParameter as error:
        raise files.damaged(path, error.message.rstrip(".")) from None
    stored = {one.name: document[one.name] for one in fields(RunDescription) if one.name in document}
    stored |= {"unbroken": _unbroken(document, path), "repeat_of": _original(document.get("repeat_of"), path)}
    return RunDescription(**{**stored, "settings": settings, "flags": flags})


def _part(value: Document | None, shape: Shape, path: Path) -> Document:
    """The fields of `shape` in a part that may be null."""
    if value is None:
        return {}
    if fault := files.shape_fault(value, shape):
        raise files.damaged(path, fault)
    return {name: value.get(name) for name in shape}


def _unbroken(holder: Document, path: Path) -> Milestone | None:
    stored = _part(holder.get("unbroken"), MILESTONE, path)
    return Milestone(**stored) if stored else None


def _original(value: Document | None, path: Path) -> Original | None:
    if value is None:
        return None
    return Original(
        **_part(value, ORIGINAL, path), unbroken=_unbroken(value, path), matched=value.get("matched")
    )


def differences(run: RunDescription, overrides: Overrides) -> list[str]:
    """Say how a start made today would differ from `run`, which a resume nevertheless keeps to."""
    inherited = network_settings(run.settings.snake.network, run.settings.vit) if run.parent else {}
    today = (
        PHASE_SETTINGS.flatten(resolve(run.recipe, {**inherited, **overrides, **run.flags}))
        | library_versions()
    )
    return changes(PHASE_SETTINGS.flatten(run.settings) | run.versions, today)
