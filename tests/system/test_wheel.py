"""The package, installed outside the checkout."""

import json
import re
import shutil
import zipfile

import pytest

from tests.system.installing import call, install, lend_dependencies
from tests.system.serving import AWKWARD_PATH, ROOT, TINY_TRAINING, Server

PACKAGES = ("snakeproj", "training", "rollouts", "stages")
IMPORT_ALL = """
import importlib, os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "snakeproj.settings"
django.setup()
for name in sys.argv[1:]:
    importlib.import_module(name)
"""

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="Git tells the sources from the rest.")


@pytest.fixture(scope="module")
def sources():
    listed = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call("uv", "build", "--wheel", "--out-dir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def in_the_packages(names):
    return sorted(name for name in names if name.partition("/")[0] in PACKAGES)


def modules_of(wheel):
    paths = (name.removesuffix(".py") for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".py"))
    return [path.removesuffix("/__init__").replace("/", ".") for path in paths]


def tree(folder):
    """Each file with its time, but for Python's own bytecode. Links are not followed."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in found}


def test_the_wheel_holds_the_four_packages_whole_and_nothing_else(wheel, sources):
    held = [name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name]
    assert sorted(held) == in_the_packages(sources)


def test_a_git_url_installs_the_same_files(sources, tmp_path):
    for name in sources:
        (tmp_path / "repository" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "repository" / name)
    identity = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false"
    for step in ("init", "add --all", f"{identity} commit --message Sources"):
        call("git", *step.split(), cwd=tmp_path / "repository")
    site_packages = install(f"git+{(tmp_path / 'repository').as_uri()}", tmp_path / "venv")
    assert in_the_packages(tree(site_packages)) == in_the_packages(sources)


def installed_server(venv, working_dir, cache):
    """It finds no Redis, no Node and no checkout."""
    server = Server(working_dir / "datas")
    server.program, server.working_dir = [venv / "bin" / "snakelab"], working_dir
    server.environment = TINY_TRAINING | {"PATH": str(venv / "bin"), "HOME": str(cache)}
    server.environment["NUMBA_OPT"] = "0"  # its cache is empty, and the games are too short to repay tuning
    working_dir.mkdir(parents=True)
    return server


def assert_serves_its_pages(server):
    for page in ("", "admin/", "api"):
        reply = server.page(page, headers={"Accept": "text/html"})
        assets = re.findall(r'(?:src|href)="/(static/[^"]+)"', reply.text)
        assert reply.ok and assets and all(server.page(asset).ok for asset in assets), page


def test_the_installed_commands_train_and_serve_and_write_nothing_into_the_installation(wheel, tmp_path):
    site_packages = install(wheel, tmp_path / "venv")
    lend_dependencies(site_packages)
    before = tree(tmp_path / "venv")
    server = installed_server(tmp_path / "venv", tmp_path / AWKWARD_PATH, tmp_path / "home")

    call(
        tmp_path / "venv/bin/python",
        "-c",
        IMPORT_ALL,
        *modules_of(wheel),
        cwd=tmp_path,
        env=server.environment,
    )
    trained = server.run(
        "train", "--stage=10", "--inherit=pretrained:10", "--phase=bc", "--rounds=1", "--json"
    )
    assert trained.returncode == 0 and json.loads(trained.stdout), trained.stderr
    assert list((server.data_dir / "stages/10/bc/checkpoints/best").glob("*.pt"))
    with server:
        assert "filesystem transport" in server.log()
        assert_serves_its_pages(server)
        assert server.get("pretrained/10/game")["rollout"]["summary"]["end_reason"] == "win"
        server.wait_for_save(10, "bc", after=server.post("stages/10/resume")["bc_episode"])
        assert server.stop() == 0
    assert tree(tmp_path / "venv") == before
    assert list((tmp_path / "home").rglob("snakelab/compiled/**/*.nbc"))
