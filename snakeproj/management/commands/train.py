import logging
from argparse import ArgumentParser
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich import progress as bars

from snakeproj.management import base
from snakeproj.management.display import PhaseBars, checkpoint_in_words, progress_bars
from stages.errors import BadParameter
from stages.formats.curriculum import listed_sizes
from stages.formats.phase import PhaseFolder
from stages.models import Checkpoint, Phase
from stages.storage.records import JsonObject
from stages.terms import PHASES
from training.runs.course import Course, launch_repeat
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host, Limits, RunProgress
from training.runs.lifecycle.run import Launch
from training.runs.phase.description import Repeat, read_run
from training.runs.phase.planning import StartOptions
from training.runs.phase.repeat import Original
from training.scores import steps_in_words
from training.settings.recipes import parse_flags

log = logging.getLogger("training")

PHASE_FIELDS = ("stage_id", "phase", "status", "run_id", "recipe", "seed", "network", "device")
BEST_FIELDS = ("id", "coverage", "step_count", "steps_to_win", "games", "wins", "games_cut", "path")
NOTHING_TRAINED = {
    "budget": "the budget was already spent. `--start-over` trains afresh, with the flags given.",
    "target": "the target was already reached. `--start-over` trains afresh, with the flags given.",
    "outgrown": "the inherited weights are already quicker than the teacher. `--rounds K` trains them.",
    "completed": "every phase asked for is completed. `stage reopen` makes one trainable again.",
}


class Command(base.Command):
    help = (
        "Train with no server: BC and then PPO, for each stage. Ctrl-C pauses, and running it again resumes."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_training_arguments(parser)
        base.add_start_arguments(parser)
        minutes_help = "Interrupt each phase after M minutes."
        parser.add_argument("--minutes", type=base.number(float, 0), metavar="M", help=minutes_help)
        over_help = (
            "Clear the first stage and train it afresh. The best of each of its phases is kept as a pin."
        )
        parser.add_argument("--start-over", action="store_true", help=over_help)
        repeat_help = "Repeat the phase that this run.json describes, in a fresh data folder."
        parser.add_argument("--from-run", metavar="FILE", help=repeat_help)
        parent_help = (
            "With --from-run: the checkpoint that it started from. Default: the parent.pt beside it."
        )
        parser.add_argument("--parent", metavar="FILE", help=parent_help)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["from_run"] is not None:
            self._repeat(_source(options), options)
        elif options["parent"] is not None:
            raise BadParameter("conflicting_flags", "--parent goes with --from-run. Otherwise use --inherit.")
        elif options["stage"] is None:
            raise BadParameter("bad_parameter", "Give --stage, or --from-run.")
        else:
            self._follow_course(options)

    def _repeat(self, source: Original, options: dict[str, Any]) -> None:
        limits = Limits(options["rounds"], source.run.rounds, to_budget=True, minutes=options["minutes"])
        with base.steered_by_signals(patient=True) as host, progress_bars() as shown:
            launch = launch_repeat(source, options["parent"])
            log.info("Recipe %s, since the run that is repeated had it.", source.run.recipe)
            for caveat in source.caveats():
                log.warning("%s", caveat)
            progress = _train(shown, host, limits, launch)
        result, original = _result(launch.run.folder, progress), read_run(launch.run.folder).repeat_of
        document = {"phases": [result], "repeat_of": original, "caveats": list(source.caveats())}
        self.report(options, document, _sentence(result), _verdict(original))

    def _follow_course(self, options: dict[str, Any]) -> None:
        course = _course(options)
        limits = Limits(rounds=options["rounds"], to_budget=True, minutes=options["minutes"])
        with base.steered_by_signals(patient=True) as host, progress_bars() as shown:
            if options["start_over"]:
                course = course.started_over()
            trained = dict(course.follow(partial(_train, shown, host, limits)))
        results = [
            _result(folder, trained.get(folder)) for folder in course.folders if folder.size in listed_sizes()
        ]
        idle = (
            {"nothing_trained": why} if (why := _why_nothing_was_trained([*trained.values()], limits)) else {}
        )
        verdict = [f"Nothing was trained: {NOTHING_TRAINED[why]}"] if why else []
        self.report(options, {"phases": results, **idle}, *map(_sentence, results), *verdict)


def _why_nothing_was_trained(runs: list[RunProgress], limits: Limits) -> str | None:
    if any(run.saved for run in runs) or (runs and limits.rounds is not None):
        return None
    why = runs[-1].ending if runs else "completed"
    return why if why in NOTHING_TRAINED else None


def _source(options: dict[str, Any]) -> Original:
    if options["inherit"] is not None:
        raise BadParameter("conflicting_flags", "--from-run starts from the run's own parent: see --parent.")
    if options["start_over"]:
        raise BadParameter("conflicting_flags", "--from-run needs a fresh data folder, not --start-over.")
    source = Original.read(Path(options["from_run"]))
    source.check_agrees({name: options[name] for name in ("stage", "phase", "recipe", "seed")})
    source.check_agrees(flags := parse_flags(options["set"]))
    return replace(source, teacher_is_named="snake.teacher" in flags)


def _verdict(original: Repeat | None) -> str:
    if original is None or original.unbroken is None:
        return "The original run recorded no weights to compare these with."
    when = f"round {original.unbroken.rounds} (episode {original.unbroken.episode})"
    if original.matched is None:
        return f"The weights were not compared: that takes an uninterrupted run to {when}."
    return (
        f"At {when}, the weights {'are identical to' if original.matched else 'differ from'} the original's."
    )


def _course(options: dict[str, Any]) -> Course:
    sizes = base.board_sizes(str(options["stage"]))
    asked = StartOptions(
        recipe=options["recipe"],
        seed=options["seed"],
        inherit=options["inherit"],
        flags=parse_flags(options["set"]),
        trusted=True,
    )
    return Course(sizes, (options["phase"],) if options["phase"] else PHASES, asked)


def _train(
    shown: bars.Progress, host: Host, limits: Limits, launch: Launch[RunProgress]
) -> RunProgress | None:
    with closing(PhaseBars(shown, launch.run.folder)) as phase_bars:
        progress = execute(launch, replace(host, limits=limits, on_beat=phase_bars.update))
    if host.at_once.is_set():
        raise KeyboardInterrupt
    return progress


def _result(folder: PhaseFolder, progress: RunProgress | None) -> JsonObject:
    phase = Phase.objects.of(folder)
    result = {name: getattr(phase, name) for name in PHASE_FIELDS} | {"episode": phase.episode_count}
    if progress:
        result |= {"rounds": progress.rounds, "ended_by": progress.ending}
        result |= {"round_seconds": progress.runtime.round_seconds}
    for best in Checkpoint.objects.of(folder, "best"):
        result["best"] = {name: getattr(best, name) for name in BEST_FIELDS}
        result["held_out_agreement"] = best.held_out_agreement
    return {name: value for name, value in result.items() if value is not None}


def _sentence(result: JsonObject) -> str:
    name, best = f"Stage {result['stage_id']} {result['phase'].upper()}", result.get("best")
    if best is None:
        return f"{name}: {result['status'].replace('_', ' ')}."
    score = f"coverage {base.percent(best['coverage'])}, {best['wins']} of {best['games']} won"
    if best["games_cut"]:
        score += f", {best['games_cut']} cut by the step cap"
    if "held_out_agreement" in result:
        score = f"{base.percent(result['held_out_agreement'])} agreement on held-out games, {score}"
    steps = steps_in_words(best["step_count"], best["steps_to_win"])
    policy = f"{result['stage_id']}/{result['phase']}/best"
    spent = result["status"] == "paused" and result.get("ended_by") in NOTHING_TRAINED
    return (
        f"{name}: {result['status']} at episode {result['episode']}."
        f" {policy} is {checkpoint_in_words(best['id'])}: {score}, {steps}."
        + (" `--rounds K` trains K more rounds." if spent else "")
    )
