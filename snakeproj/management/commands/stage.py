import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from rich import box
from rich.table import Table

from snakeproj.launcher.presence import live_server_url, post_to_server
from snakeproj.management import base
from stages.errors import BadParameter, StateConflict
from stages.formats.curriculum import StagePhase, listed_sizes, phases_of, prepare_data_folder, read_state
from stages.models import Checkpoint, Phase, Stage, StageRow
from stages.storage.files import unless_read_only
from stages.storage.records import JsonObject
from stages.terms import PHASES, PhaseName
from stages.transitions import Action
from training.foreground.signals import steered_by_signals
from training.foreground.train import checkpoint_in_words
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe
from training.runs.lifecycle.execution import execute
from training.runs.phase import teacher_help
from training.runs.phase.default_recipe import RecipeChoice

ACTIONS = ("list", "show", "add", "remove", "start", "stop", "resume", "complete", "reopen", "reset")
START_OPTIONS = ("recipe", "inherit", "seed")
POLL_SECONDS = 0.1

Options = dict[str, Any]


class Command(base.Command):
    help = "The console's controls. `start` and `resume` hand the run to a running `serve`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=ACTIONS)
        parser.add_argument("size", nargs="?", metavar="SIZE", help="The stage; `list` takes none.")
        base.add_start_arguments(parser)
        skip_help = "Stop without waiting for the eval. A resume plays it, and so does `complete`."
        parser.add_argument("--skip-eval", action="store_true", help=skip_help)
        parser.add_argument("--yes", action="store_true", help="Reset without being asked to confirm.")

    def handle(self, *args: Any, **options: Any) -> None:
        action = options["action"]
        if action != "start" and (given := [name for name in START_OPTIONS if options[name] is not None]):
            raise BadParameter("bad_parameter", f"--{given[0]} goes only with `stage start`.")
        if action != "stop" and options["skip_eval"]:
            raise BadParameter("bad_parameter", "--skip-eval goes only with `stage stop`.")
        if (options["size"] is None) != (action == "list"):
            need = "takes no SIZE" if action == "list" else "needs a SIZE, such as 10"
            raise BadParameter("bad_size", f"`stage {action}` {need}.")
        if action == "remove":
            controls.remove_stage(base.board_size(options["size"]))
        if action in ("list", "remove"):
            with unless_read_only():
                prepare_data_folder()
            stages = [_describe(stage) for stage in Stage.objects.rows()]
            return self.report(options, stages, _stage_table(stages))
        size = base.board_size(options["size"])
        HANDLERS[action](size, options)
        stage = _detail(size)
        details: list[Table | str] = [_phase_table(stage), *_notes(stage)] if action == "show" else []
        return self.report(options, stage, _stage_table([stage]), *details)


def _start(size: int, options: Options) -> None:
    phase: PhaseName = "ppo" if read_state(size).bc_status == "completed" else "bc"
    given = {name: options[name] for name in START_OPTIONS if options[name] is not None}
    _ask_server(size, "start_ppo" if phase == "ppo" else "start_bc", f"{phase}/start", given)
    runtime = controls.StageRun(StagePhase(size, read_state(size).current_phase or phase)).read_runtime()
    if runtime.recipe and runtime.recipe_reason:
        choice = RecipeChoice(runtime.recipe, runtime.recipe_reason)
        print(choice.in_words(f", after `stage stop {size}` and `stage reset {size}`"), file=sys.stderr)


def _ask_server(size: int, action: Action, route: str, parameters: Options) -> None:
    if refusal := controls.actions(size)[action]:
        raise refusal
    if (url := live_server_url()) is None:
        advice = f"start `serve` first, or train in this terminal with `train --stage {size}`"
        raise StateConflict("no_server", f"No server is running to take the run: {advice}.")
    post_to_server(url, f"/api/stages/{size}/{route}", parameters)


def _stop(size: int, options: Options) -> None:
    controls.stop(size, skip_eval=options["skip_eval"])
    while probe(size).status == "stopping":
        time.sleep(POLL_SECONDS)


def _complete(size: int, options: Options) -> None:
    scoring = controls.complete(size)
    if scoring is None:
        return
    print("Scoring the newest weights first.", file=sys.stderr)
    with steered_by_signals(patient=False) as host:
        execute(scoring, host)
    if scoring.run.folder.status() != "completed":
        raise StateConflict(
            "not_completed", f"The eval was stopped, so {scoring.run.folder} is still paused."
        )


def _reset(size: int, options: Options) -> None:
    phase = read_state(size).current_phase if size in listed_sizes() else None
    run_id = StagePhase(size, phase).run_id() if phase else None
    if controls.actions(size)["reset"] is None and sys.stdin.isatty() and not options["yes"]:
        name = phase and StagePhase(size, phase).algorithm()
        doomed = f"all of Stage {size}'s {name}" if name else f"the folder of Stage {size}"
        print(f"This deletes {doomed}. Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise StateConflict("not_confirmed", "Nothing was reset.")
    # The stage may have moved on during the question.
    controls.reset(size, phase or controls.NO_PHASE, run_id)


HANDLERS: dict[str, Callable[[int, Options], object]] = {
    "show": lambda size, options: None,
    "add": lambda size, options: controls.add_stage(size),
    "start": _start,
    "stop": _stop,
    "resume": lambda size, options: _ask_server(size, "resume", "resume", {}),
    "complete": _complete,
    "reopen": lambda size, options: controls.reopen(size),
    "reset": _reset,
}


def _describe(stage: StageRow) -> JsonObject:
    return stage.model_dump() | {"probe": probe(stage.size).model_dump()}


def _detail(size: int) -> JsonObject:
    stage = _describe(Stage.objects.load(size))
    stage["phases"] = {
        folder.phase: vars(Phase.objects.of(folder)) | {"checkpoints": Checkpoint.objects.of(folder)}
        for folder in phases_of(size)
    }
    if stage["current_phase"]:
        stage["teacher_help"] = teacher_help.of_phase(StagePhase(size, stage["current_phase"]))
    return stage | {"actions": controls.Actions.of(size).model_dump()}


def _stage_table(stages: list[JsonObject]) -> Table:
    begun = (stage["algorithm"] for stage in stages if stage["current_phase"] == "ppo")
    algorithms = list(dict.fromkeys(begun)) or ["PPO"]
    headings = ("Stage", "Status", "BC", " / ".join(algorithms), "Last eval", "Worker")
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for stage in stages:
        phases = [_phase_cell(stage, phase) for phase in PHASES]
        if len(algorithms) > 1 and stage["current_phase"] == "ppo":
            phases[1] = f"{stage['algorithm']} {phases[1]}"
        coverage, worker = base.percent(stage["last_eval_coverage"]), stage["probe"]
        status = stage["status"].replace("running", "crashed" if worker["stale_running"] else "in progress")
        status = status.replace("_", " ")
        table.add_row(str(stage["size"]), status, *phases, coverage, worker["activity"] or worker["status"])
    return table


def _phase_cell(stage: JsonObject, phase: PhaseName) -> str:
    status, episode = stage[f"{phase}_status"], stage[f"{phase}_episode"]
    if phase == "bc" and stage["bc_skipped"]:
        return "skipped"
    return "not started" if status == "not_started" else f"{status}, episode {episode}"


def _phase_table(stage: JsonObject) -> Table:
    table = Table("Phase", "Recipe", "Seed", "Network", "Device", "Best", "Coverage", box=box.SIMPLE_HEAD)
    for phase in (phase for phase in stage["phases"].values() if not phase["skipped"]):
        best = next(
            (checkpoint_in_words(row.id) for row in phase["checkpoints"] if row.shelf == "best"), None
        )
        cells = (phase["recipe"], phase["seed"], phase["network"], phase["device"], best)
        shown = ("--" if cell is None else str(cell) for cell in cells)
        table.add_row(phase["algorithm"], *shown, base.percent(phase["best_coverage"]))
    return table


def _notes(stage: JsonObject) -> list[str]:
    allowed = [action.partition("_")[0] for action, verdict in stage["actions"].items() if verdict["allowed"]]
    error, lost = stage["probe"]["last_error"], stage["probe"]["lost_episodes"]
    losses = f" The {lost} episodes after the last save are lost." if lost else ""
    notes = [teacher_help.in_words(stage["teacher_help"])] if "teacher_help" in stage else []
    return [
        *notes,
        *([f"Last error: {error}{losses}"] if error else []),
        f"Allowed now: {', '.join(allowed)}.",
    ]
