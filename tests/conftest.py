import atexit
import gc
import os
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.conf import settings
from django.core.signals import setting_changed
from django.dispatch import receiver

from tests.support import once, schedule
from training import environment, registry

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # some tests load ONNX Runtime themselves
os.environ["OMP_NUM_THREADS"] = "1"  # the workers take the cores, and more threads gain nothing here
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts would compile our source
gc.set_threshold(50_000)  # or the collector walks all of torch again and again
atexit.register(gc.freeze)


def pytest_xdist_auto_num_workers(config):
    """No worker is started for named files, since each takes seconds to load torch."""
    if all(Path(argument.partition("::")[0]).is_file() for argument in config.args or ["."]):
        return 0
    return None


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        shared = TemporaryDirectory(prefix="snakelab-tests-")
        os.environ[once.VARIABLE] = shared.name
        config.add_cleanup(shared.cleanup)
        os.environ["SB3_LOGDIR"] = shared.name  # or each `learn` of a test leaves a folder behind


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    schedule.arrange(items)
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def quick_processes():
    """Set only now, so that the tests' own workers do not start with it."""
    startup = str(Path(__file__).parent / "support" / "startup")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), startup]))


@pytest.fixture(scope="session", autouse=True)
def compiled_once(worker_id):
    """With an empty cache, every worker and every server would compile the game at the same time."""
    if worker_id != "master":
        from tests.training.algorithms.small import learner_of, train

        once.made_once("compiled", lambda _: [train(learner_of("fast", phase)) for phase in ("bc", "ppo")])


@receiver(setting_changed)
def share_with_the_runs(**change):
    """They know no Django, and would miss what a test overrides."""
    changed = {"overrides": settings.SNAKE_OVERRIDES, "redis_url": settings.SNAKE_REDIS_URL}
    environment.adopt(replace(environment.current(), chosen_recipe=settings.SNAKE.chosen_recipe, **changed))


@pytest.fixture(autouse=True)
def data_dir(tmp_path, settings, monkeypatch):
    """Every test, and every process that it starts, gets a data folder of its own."""
    folder = tmp_path / "datas"
    settings.SNAKE_OVERRIDES = {}
    settings.SNAKE_REDIS_URL = None
    monkeypatch.setenv("SNAKE_DATA_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_accelerator(monkeypatch):
    """The default recipe is then `vision` on every machine, and no test waits for the check."""
    monkeypatch.setattr("training.runs.phase.default_recipe.working_accelerator", lambda wanted: None)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


@pytest.fixture
def script(monkeypatch):
    """Runs in this process get a scripted learner."""
    from tests.support.scripted import Script

    scripted = Script()
    monkeypatch.setattr("training.learner.start.open_learner", scripted.open_learner)
    monkeypatch.setattr("training.runs.experiments.workload.seconds_for_phase", scripted.seconds_for_phase)
    return scripted


@pytest.fixture(scope="session")
def real_redis():
    if shutil.which("redis-server") is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("This test needs redis-server on PATH.")


@pytest.fixture
def one_thread():
    """For a test that changes torch's number of threads."""
    import torch

    yield
    torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def no_plug_in_is_left():
    yield
    for part in list(registry.plug_ins()):
        del registry.TABLES[part.kind][part.name]
