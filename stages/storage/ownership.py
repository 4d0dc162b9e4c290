"""Which files of a stage are this release's to delete. A user's own, or a newer release's, never is."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from stages.storage import files
from stages.storage.headers import format_version_of
from stages.storage.paths import PhaseFolder, relative, stage_dir

_PHASE, _SHELF = r"stages/\d+/(bc|ppo)", r"(best|latest)"
_SET, _GAME = rf"(evals|manual)/{_SHELF}/eval_\d{{9}}(_\d+)?", r"rollouts/rollout_\d{9}-\d+\.json"
OWN_FOLDER = re.compile(
    rf"stages/\d+|{_PHASE}(/(metrics|tensorboard(/\w{{1,8}})?|(checkpoints|evals|manual)(/{_SHELF})?"
    rf"|({_SET}|train_rollouts)(/rollouts)?))?"
)
OWN_FILE = re.compile(
    rf"stages/\d+/(stage|state)\.json|{_PHASE}/(run\.json|train\.log|parent\.pt"
    r"|metrics/(episodes|evals)\.jsonl|tensorboard/\w+/events\.out\.tfevents\.\d+"
    rf"|(checkpoints|evals|manual|train_rollouts)/index\.json|checkpoints/{_SHELF}/\d{{9}}\.pt"
    rf"|({_SET}|train_rollouts)/(summary\.json|{_GAME}))"
)


def is_own_folder(path: Path) -> bool:
    return bool(OWN_FOLDER.fullmatch(relative(path)))


def own_files(path: Path) -> Iterator[Path]:
    """Those at or under `path` that have our names, drafts included. A link is never followed."""
    if is_own_folder(path) and path.is_dir() and not path.is_symlink():
        for child in files.children(path):
            yield from own_files(child)
    elif OWN_FILE.fullmatch(relative(files.draft_of(path) or path)) or is_own_folder(path):
        yield path


def remove_own(path: Path) -> None:
    """Delete our files at or under `path`, and then those of our folders that are empty."""
    if not (is_own_folder(path) and path.is_dir() and not path.is_symlink()):
        for own in own_files(path):
            if not is_newer(own):
                files.remove(own)
        return
    for child in files.children(path):
        remove_own(child)
    if not files.children(path):
        files.remove(path)


def remove_own_but(folder: Path, kept: set[Path]) -> None:
    for child in files.children(folder):
        if child not in kept:
            remove_own(child)


def is_newer(path: Path) -> bool:
    if path.suffix == ".pt":
        return files.is_newer_version(format_version_of(path))
    return path.suffix == ".json" and files.holds_newer_json(path)


def check_none_newer(size: int) -> None:
    """Refuse to change a stage that a newer release has worked on. Its games are not opened for this."""
    records = (path for path in own_files(stage_dir(size)) if not path.name.startswith("rollout_"))
    if newer := next(filter(is_newer, records), None):
        raise files.NewerRelease.of(newer)


def set_aside(folder: PhaseFolder, path: Path) -> None:
    """Move a file that cannot be used out of the way, to where nothing deletes or replaces it."""
    if is_newer(path):
        raise files.NewerRelease.of(path)
    first = folder.root / "unreadable" / "-".join(path.relative_to(folder.root).parts)
    names = (first.with_stem(f"{first.stem}-{number}") if number > 1 else first for number in count(1))
    target = next(name for name in names if not name.exists())
    if path.exists() or path.is_symlink():
        files.make_folder(target.parent)
        with files.changing(target):
            path.replace(target)
