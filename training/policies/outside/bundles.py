"""Where a Python bot's code is, and that code as one zip file, which a pin keeps."""

import ast
import io
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path

from stages.errors import BadParameter
from stages.storage import files
from training.policies.outside.bot_host import Code
from training.policies.outside.user_code import is_installed

ENTRY, KEPT_AS = "entry.txt", "snakelab_bot"  # in a bundle: where `act` is, and the name of a bot's own file


def code_at(source: str, attribute: str) -> Code:
    """A module is looked for in the working folder, and then wherever this program would find it."""
    if source.lower().endswith(".py"):
        path = Path(source).resolve()
        return Code(str(path), attribute, str(path.parent))
    folders = (str(Path(folder).resolve()) for folder in ("", *sys.path))
    home = next((folder for folder in folders if PathFinder.find_spec(source.split(".")[0], [folder])), None)
    return Code(source, attribute, home if home and not is_installed(home) else None)


def code_in(bundle: Path) -> Code:
    try:
        with zipfile.ZipFile(bundle) as archive:
            source, _, attribute = archive.read(ENTRY).decode().partition(":")
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise BadParameter("bad_policy", f"Cannot load {bundle}: it is not a pinned bot's file.") from error
    return Code(source, attribute, str(bundle))


def bundle_of(code: Code, loaded: dict[str, str]) -> bytes:
    """The modules of its own that it has `loaded`, and any in its home that those may import later."""
    is_file = code.source.lower().endswith(".py")
    modules = {KEPT_AS: Path(code.source)} if is_file else {}
    modules |= {
        name: Path(file)
        for name, file in loaded.items()
        if file.endswith(".py") and not name.startswith("snakelab_user_")
    }
    pending = list(modules)
    while pending and code.home:
        name = pending.pop()
        for imported in set(_imports(name, modules[name])) - set(modules):
            stem = Path(code.home, *imported.split("."))
            file = next(filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))), None)
            if file and not is_installed(file):
                modules[imported] = file
                pending.append(imported)
    return _zipped(f"{KEPT_AS if is_file else code.source}:{code.attribute}", modules)


def _imports(name: str, file: Path) -> Iterator[str]:
    """Whatever its import statements could mean by a module, with the packages on the way."""
    package, names = name if file.stem == "__init__" else name.rpartition(".")[0], []
    with suppress(SyntaxError, ValueError):  # it is copied as it is, and fails as it would have
        for node in ast.walk(ast.parse(files.read_bytes(file))):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    origin = resolve_name("." * node.level + (node.module or ""), package)
                    names += [f"{origin}.{alias.name}" for alias in node.names]
    for parts in (dotted.split(".") for dotted in names):
        yield from (".".join(parts[:depth]) for depth in range(1, len(parts) + 1))


def _zipped(entry: str, modules: dict[str, Path]) -> bytes:
    places = {}
    for name, file in modules.items():
        is_package = file.stem == "__init__" and name != KEPT_AS
        places[Path(name.replace(".", "/") + ("/__init__.py" if is_package else ".py"))] = file
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(ENTRY, entry)
        for folder in sorted({folder for place in places for folder in place.parents[:-1]}):
            archive.mkdir(str(folder))  # or one with no `__init__.py` would not be found
        for place, file in places.items():
            archive.writestr(str(place), files.read_bytes(file))
    return content.getvalue()
