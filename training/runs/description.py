"""A phase's `run.json`: all that decides how it trains, fixed when it starts."""

import platform
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from importlib import metadata

from stages.errors import BadParameter
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.paths import PhaseFolder
from training.overrides import SECTIONS, Overrides, flatten, parse_pairs, resolve
from training.settings import Settings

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
}


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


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


def write_run(folder: PhaseFolder, run: RunDescription) -> None:
    where = {"stage_id": folder.size, "phase": folder.phase, "network": run.settings.snake.network}
    files.write_json(folder.run, where | asdict(run))


def read_run(folder: PhaseFolder) -> RunDescription:
    document = files.read_json(folder.run, SHAPE)
    fault = files.shape_fault(document["settings"], dict.fromkeys(SECTIONS, dict))
    if fault is None and document.get("parent") is not None:
        fault = files.shape_fault(document["parent"], {"path": str})
    if fault:
        raise files.damaged(folder.run, fault)
    pairs = ((f"{s}.{name}", value) for s in SECTIONS for name, value in document["settings"][s].items())
    try:
        settings = resolve(document["recipe"], parse_pairs(pairs, "settings"))
        flags = parse_pairs(document["flags"].items(), "flags")
    except BadParameter as error:
        raise files.damaged(folder.run, error.message.rstrip(".")) from None
    stored = {one.name: document[one.name] for one in fields(RunDescription) if one.name in document}
    return RunDescription(**{**stored, "settings": settings, "flags": flags})


def differences(run: RunDescription, overrides: Overrides) -> list[str]:
    """Say how a start made today would differ from `run`, which a resume nevertheless keeps to."""
    inherited = {"snake.network": run.settings.snake.network} if run.parent else {}
    today = flatten(resolve(run.recipe, {**inherited, **overrides, **run.flags})) | library_versions()
    return changes(flatten(run.settings) | run.versions, today)


def changes(stored: Overrides, wanted: Overrides) -> list[str]:
    return [
        f"{name} was {stored[name]}, now {value}"
        for name, value in wanted.items()
        if stored.get(name, value) != value
    ]
