import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import find_chromium, launch
from tests.browser.finished_experiment import add_finished_experiment, clear_experiments
from tests.browser.visitor import Visitor
from tests.system.mock_folder import clear_stages, fill_with_mock_data
from tests.system.serving import PATIENCE, TINY_TRAINING, Server

BUDGETS = {"BC_BUDGET_ROUNDS": "1", "PPO_BUDGET_ROUNDS": "2"}

expect.set_options(timeout=PATIENCE * 1000)


# Not for the session: Playwright keeps an event loop running, which other tests must not find.
@pytest.fixture(scope="package")
def browser():
    if find_chromium() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need Chromium on PATH, or its path in SNAKE_TEST_CHROMIUM.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def console_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("console") / "datas", environment=TINY_TRAINING | BUDGETS) as server:
        yield server


@pytest.fixture
def server(browser, console_server):
    """A real `serve` on an empty data folder. Tests share its warmed-up workers."""
    if console_server.process.poll() is not None:
        console_server.start()
    clear_stages(console_server.data_dir)
    for kept in ("pins", "comparisons", "demos"):
        shutil.rmtree(console_server.data_dir / kept, ignore_errors=True)
    yield console_server
    # A run that is left going would take a core from every later test.
    if console_server.process.poll() is None:
        for stage in console_server.get("stages"):
            if stage["probe"]["alive"]:
                console_server.pause(stage["stage_id"])
        clear_experiments(console_server)


@pytest.fixture
def mock_server(server):
    """Stage 10 is completed, Stage 20's PPO is paused, and Stage 30's BC has failed."""
    fill_with_mock_data(server.data_dir)
    return server


@pytest.fixture
def experiment(server):
    """A finished experiment, as its route has it."""
    add_finished_experiment(server.data_dir)
    return server.get("experiments/1")


@pytest.fixture
def visit(browser, server):
    """Opens browser windows. The test fails if any logs an error, or asks anything of another host."""
    visitors = []

    def arrive(locale="zh-CN", **preferences):
        visitors.append(Visitor(browser, server.url, locale=locale, **preferences))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def user(visit):
    return visit()
