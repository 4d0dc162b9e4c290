"""Starts the processes, restarts one that dies, and ends them in order."""

import logging
import signal
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from django.conf import settings

from snakeproj.launcher import presence
from snakeproj.launcher.broker import running_broker
from snakeproj.launcher.children import Child
from snakeproj.launcher.web import host_name, listen
from stages.errors import SnakeLabError, WriteFailed
from stages.formats.curriculum import prepare_data_folder
from stages.storage.paths import data_root
from training.runs.kinds import RUN_KINDS
from training.runs.lifecycle.control import repair
from training.runs.lifecycle.monitor import health_fault

logger = logging.getLogger(__name__)

WEB, TRAINING_WORKER, JOB_WORKER = "web", "training-worker", "job-worker"
WATCH_SECONDS = 0.1
TEXT_BROWSERS = ("www-browser", "links", "elinks", "lynx", "w3m")  # these would take over the terminal
# `uv run` passes Ctrl-C on to a process that the terminal has already sent it to.
SAME_KEYPRESS_SECONDS = 1.0


@dataclass(frozen=True)
class ServeOptions:
    host: str
    port: int
    recipe: str | None
    open_browser: bool
    workers: Sequence[str]


class Interrupts:
    """The first signal asks for an orderly end, and a later Ctrl-C for an end at once."""

    def __init__(self) -> None:
        self._first_at: float | None = None
        self.impatient = False
        hangup = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]  # nohup
        for number in (signal.SIGINT, signal.SIGTERM, *hangup):
            signal.signal(number, self._note)

    @property
    def received(self) -> bool:
        return self._first_at is not None

    def _note(self, number: int, frame: object) -> None:
        if self._first_at is None:
            self._first_at = time.monotonic()
        elif number == signal.SIGINT and time.monotonic() - self._first_at > SAME_KEYPRESS_SECONDS:
            self.impatient = True


def serve(options: ServeOptions) -> None:
    with ExitStack() as stack:
        family = stack.enter_context(presence.sole_server())
        listener = stack.enter_context(listen(options.host, options.port))
        interrupts = Interrupts()
        _set_in_order()
        stack.callback(_set_in_order)
        broker = stack.enter_context(running_broker(bool(options.workers), [family]))
        logger.info("Data folder: %s", data_root())
        logger.info("Broker: %s", broker.description)
        url = f"http://{host_name(options.host)}:{listener.getsockname()[1]}"
        environment = _environment(options, url, broker.redis_url)
        command = _command(WEB, "--listening-fd", str(listener.fileno()))
        web = Child("web server", command, environment, [family, listener.fileno()])
        stack.callback(web.kill)
        _await_answer(web, url, interrupts)
        workers = [Child(role, _command(role), environment, [family]) for role in options.workers]
        stack.callback(_end_workers, workers, interrupts)
        _announce(url, options.open_browser and not interrupts.received)
        while not interrupts.received:
            for child in filter(None, [web, *workers, broker.child]):
                child.revive()
            time.sleep(WATCH_SECONDS)


def _set_in_order() -> None:
    """Pause what no process will finish. A full disk is no reason to withhold the console."""
    try:
        prepare_data_folder()
        for kind in RUN_KINDS.values():
            for run in kind.every():
                repair(run, queued_too=True)  # nothing ever starts by itself
    except WriteFailed as error:
        logger.warning("%s", error.message)


def _environment(options: ServeOptions, url: str, redis_url: str) -> dict[str, str]:
    return {
        "REDIS_URL": redis_url,
        "SNAKE_DATA_DIR": str(data_root()),
        "SNAKE_RECIPE": options.recipe or "",
        "SNAKE_SERVER_URL": url,
        "SNAKE_ALLOWED_HOSTS": ",".join([*settings.SNAKE.allowed_hosts, host_name(options.host)]),
    }


def _command(role: str, *extra: str) -> list[str]:
    # -P: a folder named `training` or `stages` in the working directory must not stand in for ours.
    return [sys.executable, "-P", "-m", "snakeproj", "serve", "--only", role, *extra]


def _await_answer(web: Child, url: str, interrupts: Interrupts) -> None:
    while not interrupts.received and health_fault(f"{url}/api/health", timeout=1):
        if not web.alive:
            raise SnakeLabError("web_failed", "The web server did not start; its own message is above.")
        time.sleep(WATCH_SECONDS)


def _announce(url: str, open_browser: bool) -> None:
    presence.announce(url)
    logger.info("Snake Lab is at %s. Ctrl-C pauses any training and ends it.", url)
    if open_browser:
        threading.Thread(target=_open_browser, args=[url], daemon=True).start()


def _open_browser(url: str) -> None:
    with suppress(webbrowser.Error):
        browser = webbrowser.get()
        if browser.name not in TEXT_BROWSERS:
            browser.open(url)


def _end_workers(workers: Sequence[Child], interrupts: Interrupts) -> None:
    """The web server and the broker outlast this, so the console shows the run stopping."""
    logger.info("Ending. A run saves first; Ctrl-C again does not wait for that.")
    for worker in workers:
        worker.ask_to_end()
    while any(worker.alive for worker in workers) and not interrupts.impatient:
        time.sleep(WATCH_SECONDS / 2)
    for worker in workers:
        worker.kill()
