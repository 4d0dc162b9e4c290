"""Installs the package as a user does, beside nothing but the libraries that it declares."""

import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.system.serving import PATIENCE


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(source, venv):
    """Make a virtual environment that holds `source` alone, and return its site-packages."""
    call("uv", "venv", "--no-project", "--python", sys.executable, venv)
    call("uv", "pip", "install", "--no-deps", "--link-mode=copy", "--python", venv, source, cwd=venv)
    return Path(sysconfig.get_path("purelib", "venv", {"base": venv}))


def _needed(distribution, extras, found):
    for requirement in map(Requirement, distribution.requires or ()):
        marker, key = requirement.marker, (canonicalize_name(requirement.name), *sorted(requirement.extras))
        if key not in found and (not marker or any(marker.evaluate({"extra": it}) for it in ("", *extras))):
            found[key] = metadata.distribution(requirement.name)
            _needed(found[key], requirement.extras, found)
    return found


def lend_dependencies(site_packages):
    """Link to this environment's copies, since fetching and compiling torch anew would take minutes."""
    (installed,) = metadata.distributions(name="snakelab", path=[str(site_packages)])
    libraries = _needed(installed, (), {}).values()
    tops = {(file.parts[0], one.locate_file(file.parts[0])) for one in libraries for file in one.files}
    for name, place in tops:
        if name not in ("..", "__pycache__"):
            (site_packages / name).symlink_to(place)
