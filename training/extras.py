"""Libraries that serve one feature each, and are installed only on request."""

from importlib import import_module
from types import ModuleType

from stages.errors import BadParameter
from stages.storage.paths import in_a_clone


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        line = f"uv sync --extra {extra}" if in_a_clone() else f"uv pip install 'snakelab[{extra}]'"
        raise BadParameter("missing_extra", f"This needs {module.partition('.')[0]}: run `{line}`.") from None
