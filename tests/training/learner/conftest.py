import pytest
import torch


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """Two threads gain nothing at these sizes, and crawl when the machine is busy."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
