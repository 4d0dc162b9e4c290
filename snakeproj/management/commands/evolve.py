import tempfile
from argparse import ArgumentParser
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich import progress as bars
from rich.table import Table

from snakeproj.management import base
from snakeproj.management.display import progress_bars
from stages.errors import BadParameter, StateConflict
from stages.formats.rl_loop import LoopFolder, LoopStats
from stages.storage.paths import relative
from stages.storage.records import JsonObject
from training.foreground.signals import steered_by_signals
from training.policies.names import find_policy
from training.runs.kinds.rl_loop import LoopRun
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Limits, RunProgress
from training.runs.lifecycle.run import Launch
from training.settings.rl_loop import LoopSettings, check_enabled, read_config

ENDINGS = {
    "max_episodes": "finished: it reached training.max_episodes",
    "solved": "finished: the best is at its target, and gains no more",
}


class Command(base.Command):
    help = "The RL Loop: find out why a policy loses, practise that, and verify the cure. Ctrl-C pauses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = "The Snake policy to start from: a .pt file, 10/ppo/best, pretrained:10, a pin and so on."
        parser.add_argument("policy", nargs="?", metavar="POLICY", help=names)
        parser.add_argument("--env", metavar="ID", help="Or else a Gymnasium environment, such as Taxi.")
        parser.add_argument("--resume", type=base.number(int, 1), metavar="RUN", help="Or else a paused run.")
        parser.add_argument("--remove", type=base.number(int, 1), metavar="RUN", help="Or else delete a run.")
        parser.add_argument("--config", type=Path, metavar="FILE", help="YAML with an `rl_loop` section.")
        parser.add_argument("--seed", type=base.seed, metavar="S", help="Default: 0.")
        parser.add_argument(
            "--minutes", type=base.number(float, 0), metavar="M", help="Pause after M minutes."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if sum(options[name] is not None for name in ("policy", "env", "resume", "remove")) != 1:
            raise BadParameter(
                "bad_parameter", "Give one of POLICY, --env ID, --resume RUN and --remove RUN."
            )
        if number := options["remove"]:
            LoopRun(LoopFolder.find(number)).remove()
            return self.report(options, {"removed": number}, f"Removed RL Loop run {number}.")
        launch = _launch(options)
        folder = launch.run.folder
        with steered_by_signals(patient=LoopRun.patient) as host, progress_bars() as shown:
            on_beat = partial(_show, shown, shown.add_task("episodes", total=None, note=""), folder)
            stats = execute(launch, replace(host, limits=Limits(minutes=options["minutes"]), on_beat=on_beat))
        if stats is None:
            raise StateConflict("not_running", f"{folder} was stopped before it began.")
        result = _result(folder, stats)
        return self.report(options, result, _sentence(result), _table(folder, result))


def _launch(options: dict[str, Any]) -> Launch[JsonObject]:
    if options["resume"]:
        if options["config"] or options["seed"] is not None:
            raise BadParameter("bad_parameter", "A run resumes with its own settings and seed: give neither.")
        return LoopRun(LoopFolder.find(options["resume"])).resume()
    settings = read_config(options["config"]) if options["config"] else LoopSettings()
    check_enabled(settings)
    name, env, seed = options["policy"], options["env"], options["seed"] or 0
    weights = None if name is None else find_policy(name, or_file=True).weights()
    from training.algorithms.rl_loop.trainer import AgentTrainer

    with tempfile.TemporaryDirectory() as nowhere:  # a rehearsal, so that a refusal leaves no run behind
        AgentTrainer(nowhere, policy=weights, env=env, settings=settings, seed=seed)
    return LoopRun.start(name, env, seed, settings)


def _show(shown: bars.Progress, task: bars.TaskID, folder: LoopFolder, progress: RunProgress) -> None:
    runtime, stats = progress.runtime, folder.read_stats()
    note = ""
    if stats and stats.eval_episode is not None:
        figures = f"success {base.percent(stats.success_rate)}, return {base.tenths(stats.mean_return)}"
        note = f"eval at {stats.eval_episode}: {figures}"
    if runtime.status == "stopping":
        note = "saved; Ctrl-C again skips the last comparison"
    shown.update(task, completed=runtime.done, total=runtime.total or None, note=note)


def _result(folder: LoopFolder, stats: JsonObject) -> JsonObject:
    renamed = {
        "eval_episode": "last_eval_episode",
        "success_rate": "last_eval_success_rate",
        "unseen_rate_before": "success_rate_before",
        "unseen_rate": "success_rate",
        "unseen_games": "games",
        "mean_return": "last_eval_return",
        "unseen_return_before": "return_before",
        "unseen_return": "return",
    }
    names = {"policy": f"evolve/{folder.number}/best", "checkpoint": str(folder.policy("best"))}
    if folder.gymnasium_id():
        del names["policy"]  # no command takes such a policy
    figures = {renamed.get(name, name): value for name, value in stats.items() if value is not None}
    if warning := LoopStats(**stats).warning():
        figures["warning"] = warning
    return {"run": folder.number, "folder": relative(folder.root), **names, **figures}


def _sentence(result: JsonObject) -> str:
    paused = f"paused; `evolve --resume {result['run']}` goes on"
    ending = ENDINGS.get(result["ended_by"], paused)
    return f"RL Loop run {result['run']} on {result['world']}, at episode {result['episodes']}, is {ending}."


def _table(folder: LoopFolder, result: JsonObject) -> Table:
    before, after = (base.percent(result.get(name)) for name in ("success_rate_before", "success_rate"))
    origin = f"from episode {result['best_episode']}" if result["best_episode"] else "still the start"
    table = Table.grid(padding=(0, 2))
    table.add_row(
        "Success", f"{before} for the start, {after} for the best, on {result['games']:,} unseen games"
    )
    before, after = (base.tenths(result.get(name)) for name in ("return_before", "return"))
    table.add_row("Return", f"{before} for the start, {after} for the best")
    if "success_test" in result:
        table.add_row("Test", result["success_test"])
    if "warning" in result:
        table.add_row("Warning", result["warning"], style="yellow")
    best = result.get("policy", "policies/best.pt")
    table.add_row("Best", f"{best}, {origin}")
    table.add_row(
        "Answered", f"{result['questions']:,} questions, with {result['attributions']:,} attributions"
    )
    table.add_row("Files", str(folder.root))
    return table
