"""Measures a real `serve` over HTTP. Usage: uv run scripts/benchmarks/server.py [FIGURE…]"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch
from urllib.request import ProxyHandler, build_opener

import django
import numpy as np
import psutil
from scipy import stats

from rollouts.game.terms import MAX_SIZE, MIN_SIZE
from snakeproj.config import use_project_settings
from stages.formats.curriculum import StagePhase
from stages.terms import DEFAULT_SIZES

MANAGE = [sys.executable, "-m", "snakeproj"]
STARTS, REQUESTS = 5, 100
LONG_GAME_STEPS = 50_000
BLOCK_SECONDS, BLOCK_PAIRS = 2, 30
# Many short, equal passes and hardly any eval, so that a block's work can be read off the metrics.
STEADY_TRAINING = {
    "BC_STUDENT_SAMPLES": "4096",
    "BC_EPISODES_PER_TRAIN": "1000",
    "BC_TEACHER_DRIVES_SHARE": "0",
    "BC_EVAL_MAX_STEPS": "50",
    "SNAKE_RANKING_GAMES": "0",
}
CROWD, CROWD_EVENTS, CROWD_EPISODES = 200, 200_000, 100_000
BRIEF_LOOP = {"training.max_episodes": 2, "effort.eval_games": 2, "effort.held_out_games": 2}
POLLED = (
    *("stages", "stages/20", "checkpoints?stage_id=20&phase=ppo", "stages/20/ppo/history"),
    *("pins", "comparisons", "evolve", "evolve/1", "policies", "stats"),
)

opener = build_opener(ProxyHandler({}))


def timed_get(url: str) -> float:
    began = time.perf_counter()
    with opener.open(url) as reply:
        reply.read()
    return time.perf_counter() - began


@contextmanager
def serving(**settings: str) -> Iterator[str]:
    """Yield the API's address as soon as the stage list answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*MANAGE, "serve", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.DEVNULL) as process:
        try:
            yield first_answer(process, f"http://127.0.0.1:{port}/api")
        finally:
            process.terminate()


def first_answer(process: subprocess.Popen[bytes], api: str) -> str:
    while process.poll() is None:
        with suppress(OSError):
            timed_get(f"{api}/stages")
            return api
        time.sleep(0.02)
    raise SystemExit("`serve` did not start.")


def start_up(data: Path) -> str:
    seconds = []
    for attempt in range(STARTS):
        began = time.perf_counter()
        with serving(SNAKE_DATA_DIR=str(data.with_name(f"empty-{attempt}"))):
            seconds.append(time.perf_counter() - began)
    return f"the stage list answers after {median(seconds):.2f} s (slowest of {STARTS}: {max(seconds):.2f} s)"


def write_history(path: Path, template: dict[str, object], episodes: int) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(template | {"episode": it}) + "\n" for it in range(1, episodes + 1))
    return path


def detail(data: Path) -> str:
    metrics = data / "stages/30/bc/metrics/episodes.jsonl"
    template = json.loads(metrics.read_text().splitlines()[0])
    histories = {count: write_history(data / f"{count}.jsonl", template, count) for count in (200, 100_000)}
    seconds: dict[int, list[float]] = {count: [] for count in histories}
    with serving() as api:
        time.sleep(5)  # the workers are still starting
        for count in list(histories) * REQUESTS:
            metrics.unlink()
            metrics.hardlink_to(histories[count])
            seconds[count].append(timed_get(f"{api}/stages/30"))
    short, long = (1000 * median(times) for times in seconds.values())
    return f"{short:.1f} ms at 200 episodes, {long:.1f} ms at 100,000: {long / short:.2f} times as much"


def store_long_game() -> int:
    """Keep the teacher's longest of several 30×30 wins as a manual rollout, and return its steps."""
    from rollouts.game.terms import Rules, auto_step_cap
    from rollouts.stored import manual
    from training import load_policy
    from training.evaluation.scoring import play_games
    from training.runs.phase.description import read_run

    outcomes = play_games(load_policy("teacher:tree"), Rules(30, auto_step_cap(30)), range(32), record=32)
    game = min(
        outcomes.recorded, key=lambda it: (it.steps < LONG_GAME_STEPS, abs(it.steps - LONG_GAME_STEPS))
    )
    folder = StagePhase(30, "bc")
    manual.store_set(folder, read_run(folder).run_id, "000000000", [game], 1)
    return game.steps


def window(data: Path) -> str:
    steps = store_long_game()
    with serving() as api:
        time.sleep(5)
        url = f"{api}/rollouts/000000000-1?stage_id=30&phase=bc&source=manual&offset="
        offsets = {"first": 0, "middle": steps // 2, "last": steps - 200}
        seconds = {name: [timed_get(f"{url}{offset}") for _ in range(20)] for name, offset in offsets.items()}
    shown = ", ".join(f"{name} {median(times):.3f} s" for name, times in seconds.items())
    return f"200 steps of a {steps:,}-step game: {shown} (slowest: {max(map(max, seconds.values())):.3f} s)"


def pass_block(urls: list[str]) -> float:
    """Ask for `urls` once a second for a block, and return when it ended."""
    for _ in range(BLOCK_SECONDS):
        time.sleep(max(0.0, 1 - sum(map(timed_get, urls))))
    return time.time()


def polling(data: Path) -> str:
    own = data.with_name("training")
    metrics = own / "stages/10/bc/metrics/episodes.jsonl"
    polled = np.array([True, False, False, True] * (BLOCK_PAIRS // 2))  # this order cancels a steady drift
    with serving(SNAKE_DATA_DIR=str(own), **STEADY_TRAINING) as api:
        timed_get(f"{api}/stages/10/bc/start?recipe=fast")
        while not metrics.exists() or metrics.read_text().count("\n") < 200:
            time.sleep(1)
        console = [f"{api}/stages", f"{api}/stages/10"]
        edges = np.array([time.time(), *(pass_block(console if poll else []) for poll in polled)])
    ended = [json.loads(line)["timestamp_ms"] / 1000 for line in metrics.read_text().splitlines()]
    rates = np.diff(np.interp(edges, ended, np.arange(len(ended)))) / np.diff(edges)
    losses = 100 * (rates[~polled] - rates[polled]) / rates[~polled].mean()
    low, high = stats.ttest_1samp(losses, 0).confidence_interval()
    return f"training is {losses.mean():.1f}% slower while polled (95% interval {low:.1f}% to {high:.1f}%)"


def crowd(data: Path) -> None:
    """Ten times the usual data. The RL Loop's runs are copies of one."""
    from training.policies.names import find_policy
    from training.runs.kinds.comparison import ComparisonJob
    from training.runs.kinds.rl_loop import LoopRun
    from training.runs.kinds.stage import add_stage
    from training.runs.lifecycle.execution import execute
    from training.runs.lifecycle.monitor import Host
    from training.runs.lifecycle.run import Launch
    from training.settings.rl_loop import unflatten

    def run(launch: Launch[Any]) -> None:
        execute(launch, Host())

    run(LoopRun.start("10/bc/best", None, 0, unflatten(BRIEF_LOOP, "the benchmark")))
    for number in range(CROWD):
        find_policy("10/bc/best").pin(f"pin {number}")
        ComparisonJob.ask(["10/bc/best", "teacher:tree"], 1, number, run, 4)
        if number:
            shutil.copytree(data / "evolve/1", data / f"evolve/{number + 1}", copy_function=os.link)
    for size in set(range(MIN_SIZE, MAX_SIZE + 1)) - set(DEFAULT_SIZES):
        add_stage(size)
    events = (data / "events.jsonl").read_text().splitlines(keepends=True)
    (data / "events.jsonl").write_text("".join(islice(cycle(events), CROWD_EVENTS)))


def lose_index(folder: StagePhase) -> None:
    """Give the phase a long history, with an eval in each episode, that its checkpoints are looked up in."""
    scores = folder.eval_history.read_text()
    write_history(folder.metrics, json.loads(folder.metrics.read_text().splitlines()[0]), CROWD_EPISODES)
    write_history(folder.eval_history, json.loads(scores.splitlines()[0]) | {"id": "9" * 9}, CROWD_EPISODES)
    folder.eval_history.write_text(folder.eval_history.read_text() + scores)
    (folder.checkpoints / "index.json").unlink()


def cpu_ms(process: psutil.Process, url: str, requests: int) -> float:
    """The server's own time for a request, which other work on the machine hardly changes."""
    before = sum(process.cpu_times()[:2])
    for _ in range(requests):
        timed_get(url)
    return 1000 * (sum(process.cpu_times()[:2]) - before) / requests


def crowded(data: Path) -> str:
    shutil.copytree(data, own := data.with_name("crowded"))
    with patch.dict(os.environ, SNAKE_DATA_DIR=str(own)):
        crowd(own)
        lose_index(StagePhase(20, "ppo"))
    with serving(SNAKE_DATA_DIR=str(own)) as api:
        time.sleep(5)
        web = next(it for it in psutil.Process().children(recursive=True) if "web" in it.cmdline())
        memory = [web.memory_info().rss]
        first = {route: cpu_ms(web, f"{api}/{route}", 1) for route in POLLED}
        memory.append(web.memory_info().rss)
        later = {route: cpu_ms(web, f"{api}/{route}", REQUESTS) for route in POLLED}
        memory.append(web.memory_info().rss)
    shown = "".join(f"\n  /api/{it}: {later[it]:.1f} ms (the first: {first[it]:.0f} ms)" for it in POLLED)
    before, once, after = (f"{size / 1e6:.0f} MB" for size in memory)
    return f"CPU time of a poll{shown}\n  memory: {before}, {once} after a poll of each, {after} after all"


FIGURES = {figure.__name__: figure for figure in (start_up, detail, window, polling, crowded)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "figures", nargs="*", metavar="FIGURE", help=f"of {', '.join(FIGURES)}; all by default"
    )
    chosen = parser.parse_args().figures or list(FIGURES)
    if unknown := set(chosen) - set(FIGURES):
        parser.error(f"unknown figure: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "datas"
        os.environ["SNAKE_DATA_DIR"] = str(data)
        use_project_settings()
        django.setup()
        if {"detail", "window", "crowded"} & set(chosen):
            subprocess.run([*MANAGE, "mock_data"], check=True, stdout=subprocess.DEVNULL)
        for name in chosen:
            print(f"{name}: {FIGURES[name](data)}", flush=True)


if __name__ == "__main__":
    main()
