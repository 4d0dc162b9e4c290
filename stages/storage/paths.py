"""Where the data folder is, and how a path inside it is written."""

import os
from functools import lru_cache
from pathlib import Path

from stages.errors import MissingData
from stages.terms import unquoted

PROJECT_ROOT = Path(__file__).resolve().parents[2]


def in_a_clone() -> bool:
    return all((PROJECT_ROOT / name).is_file() for name in ("manage.py", "pyproject.toml"))


def data_dir_from(variable: str) -> Path:
    if given := unquoted(variable):
        return Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on a name such as `~runs`)
    return PROJECT_ROOT / "datas" if in_a_clone() else Path("datas")


_known_data_dir = lru_cache(data_dir_from)


def data_root() -> Path:
    return _known_data_dir(os.environ.get("SNAKE_DATA_DIR", "")).absolute()


def run_dir() -> Path:
    """Locks, flags and heartbeats: nothing here is worth keeping once every process has ended."""
    return data_root() / ".run"


def relative(path: Path) -> str:
    """How files and messages name `path`: from the data folder, so that the folder can be moved."""
    return str(path).removeprefix(f"{data_root()}/")


def is_plain_relative(stored: str) -> bool:
    """Whether `stored`, read as text, stays under the folder that it starts from."""
    return not ({"", ".."} & set(stored.split("/")) or set(stored) & set("\\:\0"))


def locate(stored: str) -> Path:
    """Return the file that an index names, unless the name or a link leads out of the data folder."""
    root = data_root()
    if not is_plain_relative(stored) or not (root / stored).resolve().is_relative_to(root.resolve()):
        raise MissingData("path_outside_data", f"The path {stored!r} leads outside the data folder.")
    return root / stored
