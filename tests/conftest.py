import pytest


@pytest.fixture(autouse=True)
def data_dir(tmp_path, settings, monkeypatch):
    """Every test, and every process that it starts, gets a data folder of its own."""
    folder = tmp_path / "datas"
    settings.SNAKE_DATA_DIR = folder
    settings.SNAKE_OVERRIDES = {}
    settings.SNAKE_REDIS_URL = None
    monkeypatch.setenv("SNAKE_DATA_DIR", str(folder))
    return folder
