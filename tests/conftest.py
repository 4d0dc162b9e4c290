import os
import shutil

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # some tests load ONNX Runtime themselves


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


@pytest.fixture
def script(monkeypatch):
    """Runs in this process get a scripted learner, and do not wait for the disk."""
    from tests.support.scripted import Script

    scripted = Script()
    monkeypatch.setattr("training.learner.start.open_learner", scripted.open_learner)
    monkeypatch.setattr("training.runs.experiments.workload.seconds_for_phase", scripted.seconds_for_phase)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    return scripted


@pytest.fixture(scope="session")
def real_redis():
    if shutil.which("redis-server") is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("This test needs redis-server on PATH.")


@pytest.fixture
def one_thread(monkeypatch):
    import torch

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
