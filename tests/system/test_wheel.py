"""The package, installed outside the checkout."""

import json
import re
import shutil
import zipfile
from functools import partial

import pytest
from numba.core.caching import _CacheLocator
from platformdirs import user_cache_path

from tests.system.installing import call, install, lend_dependencies
from tests.system.serving import AWKWARD_PATH, ROOT, TINY_TRAINING, Server, wait_for
from tests.system.test_walkthrough import walk_through

PACKAGES = ("snakeproj", "training", "rollouts", "stages")
BEING_WRITTEN = shutil.ignore_patterns("*.tmp*")  # by another worker's numba
IMPORT_ALL_AND_TRAIN = """
import importlib, os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "snakeproj.settings"
django.setup()
for name in sys.argv[1:]:
    importlib.import_module(name)
sys.argv[1:] = "train --stage=4 --inherit=pretrained:10 --phase=bc --rounds=1 --json".split()
sys.modules["snakeproj.cli"].main()
"""
# With no `__main__` guard, and a reward that a trial's process cannot import.
TRAIN_FROM_PYTHON = """
import sys, training
training.register_reward("doubled", lambda move: 2 * move.reward)
small = {"stage": 4, "recipe": "scratch", "rounds": 1, "settings": {"snake.reward": "doubled"}}
trained = training.train(**small)["phases"][-1]
trial = training.experiment("mine", **small, games=2, jobs=2)["variants"][0]["trials"][0]
print(trained["episode"], len(training.curves("mine")), len(training.games(trial["policy"], games=3)))
print("django" in sys.modules)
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


def installed_server(venv, working_dir, home):
    """It finds no Redis, no Node and no checkout."""
    server = Server(working_dir / "datas")
    server.program, server.working_dir = [venv / "bin" / "snakelab"], working_dir
    server.environment = TINY_TRAINING | {"PATH": str(venv / "bin"), "HOME": str(home)}
    working_dir.mkdir(parents=True)
    return server


def assert_serves_its_pages(server):
    for page in ("", "admin/", "api"):
        reply = server.page(page, headers={"Accept": "text/html"})
        assets = re.findall(r'(?:src|href)="/(static/[^"]+)"', reply.text)
        assert reply.ok and assets and all(server.page(asset).ok for asset in assets), page


def lend_compiled_code(site_packages, cache):
    """Compiling it all again would take a minute. numba names a folder of its cache for the source's own."""
    name_for, compiled = _CacheLocator.get_suitable_cache_subpath, user_cache_path("snakelab") / "compiled"
    for source in (path for package in PACKAGES for path in (ROOT / package).rglob("__init__.py")):
        for folder in compiled.glob(f"*/{name_for(source)}"):
            installed = name_for(site_packages / source.relative_to(ROOT))
            shutil.copytree(folder, cache / folder.parent.name / installed, ignore=BEING_WRITTEN)


@pytest.fixture
def installation(wheel, tmp_path):
    site_packages = install(wheel, tmp_path / "venv")
    lend_dependencies(site_packages)
    return site_packages


def test_it_trains_and_serves_with_no_redis_and_writes_nothing_into_itself(wheel, installation, tmp_path):
    venv, home = tmp_path / "venv", tmp_path / "home"
    before, server = tree(venv), installed_server(venv, tmp_path / AWKWARD_PATH, home)
    python = partial(call, venv / "bin/python", "-c", cwd=tmp_path, env=server.environment)

    python("from rollouts.game.state import turned; turned(3, 2)")
    (compiled,) = home.rglob("snakelab/compiled/*/*/*.nbc")
    shutil.rmtree(compiled.parent)
    lend_compiled_code(installation, compiled.parents[2])
    assert json.loads(python(IMPORT_ALL_AND_TRAIN, *modules_of(wheel)))
    assert list((tmp_path / "datas/stages/4/bc/checkpoints/best").glob("*.pt"))
    script = tmp_path / "mine" / "script.py"
    script.parent.mkdir()
    script.write_text(TRAIN_FROM_PYTHON)
    printed = call(venv / "bin/python", script, cwd=script.parent, env=server.environment)
    assert printed.split() == ["1", "2", "3", "False"]
    with server:
        assert "Broker: Celery's filesystem transport" in server.log()
        assert_serves_its_pages(server)
        assert server.get("pretrained/10/game")["rollout"]["summary"]["end_reason"] == "win"
        walk_through(server)
        best = server.get("checkpoints", stage_id=10, phase="ppo", type="best")[0]
        job = server.post(f"checkpoints/{best['id']}/rollouts", stage_id=10, phase="ppo")
        assert server.wait_for_job(job)["status"] == "succeeded"
        assert server.stop() == 0
        wait_for(lambda: not server.family(), "the processes to end")
    assert tree(venv) == before
