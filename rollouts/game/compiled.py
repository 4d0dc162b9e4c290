"""The decorator that compiles the game's hot loops, cached in the user's cache folder."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., object])


@cache
def _cache_folder(home: Path) -> Path:
    """For the functions in the folder `home`, which may call one another and the game's."""
    # numba notices an edit only in a function's own file, and would keep callers that inlined the old code.
    sources = sorted({*Path(__file__).parent.rglob("*.py"), *home.glob("*.py")})
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return user_cache_path("snakelab") / "compiled" / digest.hexdigest()[:16]


_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


class _ForgivingCache(FunctionCache):
    """A damaged or unwritable cache costs a compilation, and never the game."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # its files are pickles, which can fail in any way
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def compiled(function: Function, **options: Any) -> Function:
    """Compile `function` on first use. It may not allocate arrays: its caller hands it all it needs.

    That lets numba drop reference counting, which would otherwise cost more than a move does.
    """
    config: Any = numba.config
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    dispatcher: Any = numba.njit(**_OPTIONS, **options)(function)
    with suppress(RuntimeError):  # no folder can be written to
        dispatcher._cache = _ForgivingCache(function)
    config.CACHE_DIR = users_folder
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """For a hot function that is too long for the compiler to inline by itself."""
    return compiled(function, forceinline=True)
