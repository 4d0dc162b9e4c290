"""Measures the console in a real Chromium, against a real `serve`.

uv run scripts/benchmarks/console.py player                first frame, seeks and top speed
uv run scripts/benchmarks/console.py memory --minutes 10   the stage page beside a live training run
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
import numpy as np
import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import PlayedGame, Rules, auto_step_cap
from stages.formats.curriculum import StagePhase
from tests.browser.chromium import launch
from tests.system.serving import Server
from training.registry import teacher_for

WINDOW: ViewportSize = {"width": 1440, "height": 900}
LOADS, SEEKS = 5, 200
WINDOW_OPENING_S = 2  # a new window keeps the browser itself busy for a while
MEGABYTE = 1e6

# A task queued from an animation frame runs once that frame has been painted.
WATCH_FIRST_FRAME = """
window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
window.firstFrame = new Promise((resolve) => {
  new MutationObserver((_, observer) => {
    if (!document.querySelector("canvas")) return;
    observer.disconnect();
    painted().then(() => resolve(performance.now()));
  }).observe(document, { childList: true, subtree: true });
});
"""

SEEK = """async (step) => {
  const slider = document.querySelector("input[type=range]");
  const began = performance.now();
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(slider, step);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await painted();
  const shown = parseInt(document.querySelector(".step-readout dd").textContent.replaceAll(",", ""));
  if (shown !== step) throw new Error(`Step ${shown} is shown, not ${step}.`);
  return performance.now() - began;
}"""

# Shows that the page is in sight, and so polling, and that its figures move.
STATE_SHOWN = """`${document.visibilityState}, episode ${
  document.querySelector(".status-cards section + section dd").textContent
}`"""


@contextmanager
def served() -> Iterator[tuple[Any, Browser]]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder) / "datas", environment={"OMP_NUM_THREADS": "1"}).start()
        try:
            yield server, launch(playwright)
        finally:
            server.kill_everything()


def teachers_win(size: int) -> PlayedGame:
    """With probabilities added, so that its file is as large as a network's would be."""
    teacher, shares = teacher_for("tree", size), np.eye(3, dtype=np.float32)
    match = RolloutBatch(Rules(size, auto_step_cap(size)), [0], record=1)
    while not match.over:
        match.advance(lambda boards: (moves := teacher.best_moves(boards), shares[moves]))
    (game,) = match.outcomes().recorded
    assert game.end_reason == "win"
    return game


def publish(game: PlayedGame) -> str:
    """Store a game as a manual rollout of the mock data, and return the player's address for it."""
    from rollouts.stored import manual
    from training.runs.phase.description import read_run

    folder = StagePhase(game.rules.size, "bc")
    manual.store_set(folder, read_run(folder).run_id, "000000000", [game], 1)
    return f"/rollouts/000000000-1?stage_id={folder.size}&phase=bc&source=manual"


def cold_load(browser: Browser, url: str) -> tuple[Page, float]:
    page = browser.new_page(viewport=WINDOW, locale="en-US")
    page.add_init_script(WATCH_FIRST_FRAME)
    time.sleep(WINDOW_OPENING_S)
    page.goto(url, wait_until="commit")
    return page, page.evaluate("firstFrame")


def seconds_at_top_speed(page: Page) -> float:
    page.get_by_role("button", name="256x").click()
    began = time.monotonic()
    page.get_by_role("button", name="Replay").click()
    page.get_by_text("the board is full").wait_for(timeout=300_000)
    return time.monotonic() - began


def time_player(browser: Browser, url: str, game: PlayedGame) -> tuple[float, float]:
    loads = []
    for _ in range(LOADS):
        page, elapsed = cold_load(browser, url)
        loads.append(elapsed)
        page.close()
    page, _ = cold_load(browser, f"{url}&step=0")
    seeks = [page.evaluate(SEEK, step) for step in [game.steps, *random.sample(range(game.steps), SEEKS - 1)]]
    print(f"{game.rules.size}×{game.rules.size}, {game.steps:,} steps")
    print(f"  first frame  median {statistics.median(loads):.0f} ms, worst {max(loads):.0f} ms of {LOADS}")
    print(f"  seek         median {statistics.median(seeks):.0f} ms, worst {max(seeks):.0f} ms of {SEEKS}")
    print(f"  whole game at 256x  {seconds_at_top_speed(page):.1f} s")
    page.close()
    return statistics.median(loads), statistics.median(seeks)


def benchmark_player() -> None:
    random.seed(0)
    with served() as (server, browser):
        server.run("mock_data").check_returncode()
        os.environ.update(SNAKE_DATA_DIR=str(server.data_dir), DJANGO_SETTINGS_MODULE="snakeproj.settings")
        django.setup()
        games = [teachers_win(10), teachers_win(30)]
        small, large = (time_player(browser, server.url + publish(game), game) for game in games)
    print(f"30×30 over 10×10: first frame {large[0] / small[0]:.2f}, seek {large[1] / small[1]:.2f}")


class BareTab:
    """A tab that Playwright does not drive. In one that it does, the debugger keeps every reply's body."""

    def __init__(self, browser: Browser, url: str) -> None:
        self.browser = browser.new_browser_cdp_session()
        target = self.browser.send("Target.createTarget", {"url": url, "newWindow": True, **WINDOW})
        self.session = self.browser.send("Target.attachToTarget", target)
        self.replies: list[dict[str, Any]] = []
        self.browser.on(
            "Target.receivedMessageFromTarget", lambda it: self.replies.append(json.loads(it["message"]))
        )

    def ask(self, method: str, **params: Any) -> Any:
        message = json.dumps({"id": 1, "method": method, "params": params})
        self.replies.clear()
        self.browser.send("Target.sendMessageToTarget", {**self.session, "message": message})
        while not (answers := [reply for reply in self.replies if "id" in reply]):
            time.sleep(0.05)
            self.processes()  # Playwright hands over events only during a call
        return answers[0]["result"]

    def processes(self) -> list[dict[str, Any]]:
        return list(self.browser.send("SystemInfo.getProcessInfo")["processInfo"])


def footprint(tab: BareTab) -> dict[str, float]:
    tab.ask("HeapProfiler.collectGarbage")
    counters = tab.ask("Memory.getDOMCounters")
    renderers = [psutil.Process(one["id"]) for one in tab.processes() if one["type"] == "renderer"]
    return {
        "heap MB": tab.ask("Runtime.getHeapUsage")["usedSize"] / MEGABYTE,
        "renderer MB": max(process.memory_info().rss for process in renderers) / MEGABYTE,
        "DOM nodes": counters["nodes"],
        "listeners": counters["jsEventListeners"],
    }


def benchmark_memory(minutes: int) -> None:
    with served() as (server, browser):
        server.post("stages/10/bc/start")
        tab, samples = BareTab(browser, f"{server.url}/stages/10"), []
        footprint(tab)
        for minute in range(1, minutes + 1):
            time.sleep(60)
            samples.append(footprint(tab))
            figures = "  ".join(f"{name} {value:.5g}" for name, value in samples[-1].items())
            shown = tab.ask("Runtime.evaluate", expression=STATE_SHOWN)["result"]["value"]
            print(f"minute {minute:2}  {shown}  {figures}", flush=True)
        cpu_seconds = sum(one["cpuTime"] for one in tab.processes())
    print(f"The browser used {cpu_seconds / (60 * minutes):.0%} of one core.")
    middle, last = samples[(minutes - 1) // 2], samples[-1]
    print("Last over halfway:", ", ".join(f"{name} {last[name] / middle[name]:.2f}" for name in last))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("player", "memory"))
    parser.add_argument("--minutes", type=int, default=10)
    arguments = parser.parse_args()
    if arguments.part == "player":
        benchmark_player()
    else:
        benchmark_memory(arguments.minutes)
