import pytest

from tests.system.mock_folder import clear_stages, fill_with_mock_data
from tests.system.serving import Server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served") / "my 数据") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """A live `serve` with its own Redis, on an empty data folder. Tests share its warmed-up workers."""
    if shared_server.process.poll() is not None:
        shared_server.start()
    clear_stages(shared_server.data_dir)
    logged = len(shared_server.log())
    yield shared_server
    print(shared_server.log()[logged:][-4000:])
    if shared_server.process.poll() is None:
        for stage in shared_server.get("stages"):
            if stage["probe"]["alive"]:
                shared_server.pause(stage["stage_id"])


@pytest.fixture
def mock_server(server):
    fill_with_mock_data(server.data_dir)
    return server
