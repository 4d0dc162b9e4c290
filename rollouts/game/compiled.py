"""The decorator that compiles the game's hot loops, cached in the user's cache folder."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., object])


def _cache_folder() -> Path:
    # numba notices an edit only in a function's own file, and would keep callers that inlined the old code.
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return user_cache_path("snakelab") / "compiled" / digest.hexdigest()[:16]


_CACHE_FOLDER = _cache_folder()
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}


def compiled(function: Function) -> Function:
    """Compile `function` on first use. It may not allocate arrays: its caller hands it all it needs.

    That lets numba drop reference counting, which would otherwise cost more than a move does.
    """
    config: Any = numba.config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(_CACHE_FOLDER)
    try:
        return cast(Function, numba.njit(**_OPTIONS)(function))
    finally:
        config.CACHE_DIR = users_folder
