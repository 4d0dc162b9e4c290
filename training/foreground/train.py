"""What `train` does, be it the command or the function."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from stages.errors import BadParameter
from stages.formats import checkpoints
from stages.formats.curriculum import listed_sizes
from stages.formats.phase import PhaseFolder
from stages.storage.records import JsonObject
from stages.terms import PHASES, PhaseName
from training.foreground.bars import Bars, PhaseBars
from training.runs.course import Course, launch_repeat
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host, Limits, RunProgress
from training.runs.lifecycle.run import Launch
from training.runs.phase import teacher_help
from training.runs.phase.description import Repeat, read_run
from training.runs.phase.planning import StartOptions
from training.runs.phase.repeat import Original
from training.scores import steps_in_words
from training.settings.schema import Overrides

BEST_FIELDS = ("id", "coverage", "step_count", "steps_to_win", "games", "wins", "games_cut", "path")
NOTHING_TRAINED = {
    "budget": "the budget was already spent. `--start-over` trains afresh, with the flags given.",
    "target": "the target was already reached. `--start-over` trains afresh, with the flags given.",
    "outgrown": "the inherited weights already win most games. `--rounds K` trains them.",
    "completed": "every phase asked for is completed. `stage reopen` makes one trainable again.",
}


@dataclass(frozen=True)
class Order:
    """The command's flags, each checked by itself."""

    sizes: tuple[int, ...]
    settings: Overrides = field(default_factory=dict)
    phase: PhaseName | None = None
    recipe: str | None = None
    seed: int | None = None
    inherit: str | None = None
    rounds: int | None = None
    minutes: float | None = None
    start_over: bool = False
    from_run: str | None = None
    parent: str | None = None


class Outcome(NamedTuple):
    document: JsonObject
    lines: list[str]  # the same in words


def train(order: Order, host: Host, shown: Bars) -> Outcome:
    if order.from_run is not None:
        return _repeat(_original(order, Path(order.from_run)), order, host, shown)
    if order.parent is not None:
        raise BadParameter("conflicting_flags", "--parent goes with --from-run. Otherwise use --inherit.")
    if not order.sizes:
        raise BadParameter("bad_parameter", "Give --stage, or --from-run.")
    return _follow_course(order, host, shown)


def _follow_course(order: Order, host: Host, shown: Bars) -> Outcome:
    options = StartOptions(order.recipe, order.seed, order.inherit, order.settings, trusted=True)
    course = Course(order.sizes, (order.phase,) if order.phase else PHASES, options)
    limits = Limits(rounds=order.rounds, to_budget=True, minutes=order.minutes)
    if order.start_over:
        course = course.started_over()
    trained = dict(course.follow(partial(_train_phase, shown, replace(host, limits=limits))))
    folders = [folder for folder in course.folders if folder.size in listed_sizes()]
    results = [phase_result(folder, trained.get(folder)) for folder in folders]
    lines, why = _in_words(results), _why_nothing_was_trained([*trained.values()], limits)
    if why is None:
        return Outcome(_document(results), lines)
    lines.append(f"Nothing was trained: {NOTHING_TRAINED[why]}")
    return Outcome(_document(results) | {"nothing_trained": why}, lines)


def _why_nothing_was_trained(runs: list[RunProgress], limits: Limits) -> str | None:
    if any(run.saved for run in runs) or (runs and limits.rounds is not None):
        return None
    why = runs[-1].ending if runs else "completed"
    return why if why in NOTHING_TRAINED else None


def _original(order: Order, path: Path) -> Original:
    if order.inherit is not None:
        raise BadParameter("conflicting_flags", "--from-run starts from the run's own parent: see --parent.")
    if order.start_over:
        raise BadParameter("conflicting_flags", "--from-run needs a fresh data folder, not --start-over.")
    original, stage = Original.read(path), ",".join(map(str, order.sizes)) or None
    original.check_agrees({"stage": stage, "phase": order.phase, "recipe": order.recipe, "seed": order.seed})
    original.check_agrees(order.settings)
    return replace(original, teacher_is_named="snake.teacher" in order.settings)


def _repeat(original: Original, order: Order, host: Host, shown: Bars) -> Outcome:
    limits = Limits(order.rounds, original.run.rounds, to_budget=True, minutes=order.minutes)
    launch, caveats = launch_repeat(original, order.parent), list(original.caveats())
    shown.say(f"Recipe {original.run.recipe}, since the run that is repeated had it.")
    for caveat in caveats:
        shown.say(caveat, "yellow")
    progress = _train_phase(shown, replace(host, limits=limits), launch)
    result, repeat = phase_result(launch.run.folder, progress), read_run(launch.run.folder).repeat_of
    document = _document([result]) | {"repeat_of": repeat, "caveats": caveats}
    return Outcome(document, [*_in_words([result]), _verdict(repeat)])


def _verdict(repeat: Repeat | None) -> str:
    if repeat is None or repeat.unbroken is None:
        return "The original run recorded no weights to compare these with."
    when = f"round {repeat.unbroken.rounds} (episode {repeat.unbroken.episode})"
    if repeat.matched is None:
        return f"The weights were not compared: that takes an uninterrupted run to {when}."
    return f"At {when}, the weights {'are identical to' if repeat.matched else 'differ from'} the original's."


def _train_phase(shown: Bars, host: Host, launch: Launch[RunProgress]) -> RunProgress | None:
    with closing(PhaseBars(shown, launch.run.folder)) as phase_bars:
        progress = execute(launch, replace(host, on_beat=phase_bars.update))
    if host.at_once.is_set():
        raise KeyboardInterrupt
    return progress


def phase_result(folder: PhaseFolder, progress: RunProgress | None) -> JsonObject:
    result: JsonObject = {"stage_id": folder.size, "phase": folder.phase, "status": folder.status()}
    if not folder.has_begun():
        return result | {"episode": 0}
    index, facts = checkpoints.read_index(folder), folder.facts()
    result |= vars(facts) if facts else {}
    result |= {"algorithm": folder.algorithm(), "teacher_help": teacher_help.of_phase(folder)}
    result["episode"] = max(folder.episodes_noted(), index.episode_saved)
    if progress:
        result |= {"rounds": progress.rounds, "ended_by": progress.ending}
        result |= {"round_seconds": progress.runtime.round_seconds}
    for best in index.best:
        result["best"] = {name: getattr(best, name) for name in BEST_FIELDS}
        result["held_out_agreement"] = best.held_out_agreement
    return {name: value for name, value in result.items() if value is not None}


def _help_of(results: list[JsonObject]) -> list[teacher_help.Help] | None:
    """That of the last phase that has begun, whose weights are the command's result."""
    return next((result["teacher_help"] for result in reversed(results) if "teacher_help" in result), None)


def _document(results: list[JsonObject]) -> JsonObject:
    return {"phases": results, "teacher_help": _help_of(results)}


def _in_words(results: list[JsonObject]) -> list[str]:
    ways = _help_of(results)
    return [*map(in_words, results), *([] if ways is None else [teacher_help.in_words(ways)])]


def in_words(result: JsonObject) -> str:
    algorithm = result.get("algorithm", "BC" if result["phase"] == "bc" else "second phase")
    name, best = f"Stage {result['stage_id']} {algorithm}", result.get("best")
    if best is None:
        return f"{name}: {result['status'].replace('_', ' ')}."
    score = f"coverage {best['coverage']:.1%}, {best['wins']} of {best['games']} won"
    if best["games_cut"]:
        score += f", {best['games_cut']} cut by the step cap"
    if "held_out_agreement" in result:
        score = f"{result['held_out_agreement']:.1%} agreement on held-out games, {score}"
    steps = steps_in_words(best["step_count"], best["steps_to_win"])
    policy = f"{result['stage_id']}/{result['phase']}/best"
    spent = result["status"] == "paused" and result.get("ended_by") in NOTHING_TRAINED
    return (
        f"{name}: {result['status']} at episode {result['episode']}."
        f" {policy} is {checkpoint_in_words(best['id'])}: {score}, {steps}."
        + (" `--rounds K` trains K more rounds." if spent else "")
    )


def checkpoint_in_words(checkpoint_id: str) -> str:
    return checkpoint_id if int(checkpoint_id) else f"{checkpoint_id} (the starting weights)"
