"""One walk over the data folder: whether every file is sound, and how to mend one that is not.

It is lazy, so each check sees what the repairs before it have done. A repair deletes nothing of value.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from rollouts.recording import read_rollout
from rollouts.stored import evals, manual, sets, teacher_batches
from rollouts.stored.demos import DemoFolder, Demonstrations, read_demo
from rollouts.stored.sets import GameEntry, SetSummary
from snakeproj.doctor.findings import Finding, beyond_repair, check_lines, unless_readable
from stages.errors import NewerRelease
from stages.formats import checkpoints, curriculum
from stages.formats.checkpoints import EvalScore
from stages.formats.curriculum import StageDescription, StageFolder, StageList, StageState
from stages.formats.events import Event, events_path
from stages.formats.experiments import ExperimentFolder
from stages.formats.phase import MetricsLine, PhaseFolder
from stages.formats.pins import PinFolder
from stages.formats.rl_loop import JOURNALS, LoopFolder, LoopStats
from stages.storage import files, lines, records
from stages.storage.folders import Folder
from stages.storage.headers import is_whole
from stages.storage.paths import data_root, locate, relative
from stages.storage.records import Record
from training.runs.course import was_passed_over
from training.runs.experiments.trial import PhaseResult
from training.runs.kinds.comparison import ComparisonFolder, ComparisonJob
from training.runs.kinds.experiment import ExperimentRun
from training.runs.kinds.rl_loop import LoopRun, loop_status
from training.runs.kinds.stage import StageRun
from training.runs.lifecycle import control
from training.runs.lifecycle.run import AnyRun
from training.runs.phase.description import read_run

Check = Callable[[Any], Iterator[Finding]]


def check_records() -> Iterator[Finding]:
    if (data_root() / "stages").is_dir():
        write_anew = partial(curriculum.write_sizes, curriculum.listed_sizes())
        yield from unless_readable(write_anew, records.read, curriculum.stage_list_path(), StageList)
        yield from check_lines(events_path(), Event)
    elif not ExperimentFolder.every():
        yield Finding("note", "The data folder holds no stage yet.")
    for size in curriculum.listed_sizes():
        yield from visit(StageFolder(size), partial(_check_stage, size))
    for loop in reversed(LoopFolder.every()):
        yield from visit(loop, _check_loop, LoopRun(loop))
    for experiment in reversed(ExperimentFolder.every()):
        yield from visit(experiment, _check_experiment, ExperimentRun(experiment))
    for demos in DemoFolder.every():
        yield from visit(demos, _check_demos)
    for pin in PinFolder.every():
        yield from visit(pin, partial(_check_kept, _read_pin))
    for comparison in ComparisonFolder.every():
        yield from visit(
            comparison, partial(_check_kept, _read_comparison), ComparisonJob.of_id(comparison.id)
        )
    for kind in (LoopFolder, ExperimentFolder, DemoFolder, PinFolder, ComparisonFolder):
        for draft in kind.drafts():
            yield Finding("problem", f"An interrupted write left {draft.place}.", kind.clear_drafts)


def visit(folder: Folder, check: Check, run: AnyRun | None = None) -> Iterator[Finding]:
    """What holds for every folder: a newer release's is left alone, and so is one that is being written."""
    try:
        folder.check_none_newer()
    except NewerRelease as refusal:
        yield Finding("problem", refusal.message)
        return
    if run and control.probe(run).is_live:
        yield Finding("note", f"{folder} is training, so its files were not checked.")
        return
    if run or folder.exists():
        yield from check(folder)
    own = folder.own_files() if not isinstance(folder, StageFolder) else files.children(folder.root)
    drafts = [path for path in own if files.draft_of(path) and any(folder.own_files(path))]
    if drafts:
        message = f"An interrupted write left {relative(drafts[0])}."
        yield Finding("problem", message, lambda: list(map(files.remove, drafts)))


def _check_stage(size: int, stage: StageFolder) -> Iterator[Finding]:
    def describe_anew() -> None:
        files.remove(stage.description)
        curriculum.ensure_stage(size)

    yield from unless_readable(describe_anew, records.read, stage.description, StageDescription)
    yield from unless_readable(
        lambda: records.write(stage.state, curriculum.read_state(size)), records.read, stage.state, StageState
    )
    for folder in curriculum.phases_of(size):
        if folder.has_begun() and not was_passed_over(folder):
            if (found := control.probe(run := StageRun(folder))).status == "crashed":
                message = f"Stage {size} says it is running, but is not. {found.message}"
                yield Finding("problem", message, partial(control.repair, run))
            yield from visit(folder, check_phase, run)


def _check_loop(folder: LoopFolder) -> Iterator[Finding]:
    from training.algorithms.rl_loop.state import Store

    if loop_status(control.probe(run := LoopRun(folder)), None) == "crashed":
        yield Finding("note", f"{folder} was cut off; `evolve --resume {folder.number}` goes on.")

    def read_essentials() -> None:
        """Nothing can stand in for these, and without its state a resume would begin again."""
        if run.read_plan()[0].policy is not None:
            _read_weights(folder.policy("start"))
        Store(folder.root).read_state()

    lost = list(beyond_repair(f"{folder} cannot be resumed.", read_essentials))
    yield from lost
    if folder.state.exists():
        save_anew = None if lost else lambda: run.open_trainer().save()  # the state holds all of these
        for which in ("best", "latest"):
            yield from unless_readable(save_anew, _read_weights, folder.policy(which))
        yield from unless_readable(save_anew, records.read, folder.stats, LoopStats)
    for journal in JOURNALS:
        yield from check_lines(folder.journal(journal), Record)


def _check_experiment(folder: ExperimentFolder) -> Iterator[Finding]:
    if control.probe(run := ExperimentRun(folder)).status == "crashed":
        message = f"{folder} was cut off; `experiment run {folder.number}` goes on."
        yield Finding("problem", message, partial(control.repair, run))

    def read_essentials() -> None:
        for number, parent in enumerate(folder.read().parents.values()):
            if parent.form == "checkpoint":
                _read_weights(folder.parent_weights(number))

    yield from beyond_repair(f"{folder} cannot be resumed.", read_essentials)
    for phase in folder.phases_on_disk():
        if phase.result.exists():  # without it, a resume scores the phase again
            yield from unless_readable(
                partial(phase.set_aside, phase.result), records.read, phase.result, PhaseResult
            )
        yield from check_phase(phase)


def _check_demos(folder: DemoFolder) -> Iterator[Finding]:
    yield from beyond_repair("Add a game under the set's name, and it is written anew.", folder.read)
    for path in folder.game_files():
        yield from unless_readable(partial(folder.set_aside, path), read_demo, path)


def _read_weights(path: Path) -> None:
    from training.policies.checkpoints import load_tensors

    if not path.exists():
        raise files.missing(path)
    if not (is_whole(path) and isinstance(content := load_tensors(path), dict) and "weights" in content):
        raise files.damaged(path, "it is cut short or of another kind")


def _check_kept(read: Callable[[Any], object], folder: Folder) -> Iterator[Finding]:
    """Nothing can rebuild a pin or a comparison."""
    if folder.exists():
        yield from beyond_repair(f"Restore {folder.place} from a copy, or delete it.", read, folder)


def _read_pin(folder: PinFolder) -> None:
    from training.policies.checkpoints import read_checkpoint

    if (record := folder.read()).form == "checkpoint":
        read_checkpoint(folder.weights)
    elif not folder.is_available(record):
        raise files.damaged(folder.file(record.form) or folder.record, "it is missing, or has changed")


def _read_comparison(folder: ComparisonFolder) -> None:
    request = folder.read_request()
    if folder.read_result():
        folder.read_game(len(request.policies) - 1, request.games - 1)


def check_phase(folder: PhaseFolder) -> Iterator[Finding]:
    yield from beyond_repair(f"{folder} can be played, but not resumed: reset it.", read_run, folder)
    if folder.demos.exists():
        yield from beyond_repair(f"{folder} cannot be resumed.", records.read, folder.demos, Demonstrations)
    for kind in (checkpoints, evals, manual):
        yield from unless_readable(partial(_reindex, kind, folder), kind.read_stored_index, folder)
    yield from _check_checkpoints(folder)
    yield from _check_games(folder)
    if any(folder.own_files(folder.train_rollouts)):
        yield from unless_readable(partial(teacher_batches.clear, folder), _read_teacher_batch, folder)
    yield from check_lines(folder.eval_history, EvalScore)
    yield from check_lines(folder.metrics, MetricsLine)
    saved = checkpoints.read_index(folder).episode_saved
    lost = set(range(1, saved + 1)) - {line.episode for line in lines.read(folder.metrics, MetricsLine)}
    if lost:
        message = f"{relative(folder.metrics)} has lost {len(lost)} of its {saved} lines; training can go on."
        yield Finding("note", message)


def _check_games(folder: PhaseFolder) -> Iterator[Finding]:
    indexes = [evals.read_index(folder), *manual.read_index(folder).sets.values()]
    games = [entry for index in indexes for entry in index.entries]
    for entry in games:
        yield from unless_readable(partial(_drop_game, folder, entry), _read_game, entry.id, entry.path)
    for path in sorted({entry.set_folder / "summary.json" for entry in games}):
        yield from unless_readable(partial(_restore_summary, folder, path), records.read, path, SetSummary)


def _reindex(kind: ModuleType, folder: PhaseFolder) -> None:
    kind.write_index(folder, kind.read_index(folder))


def _check_checkpoints(folder: PhaseFolder) -> Iterator[Finding]:
    from training.policies.checkpoints import read_checkpoint
    from training.runs.phase.recovery import read_own_checkpoint

    def drop(path: Path) -> None:
        folder.set_aside(path)
        checkpoints.mend_index(folder)

    if folder.parent_weights.exists():
        advice = f"{folder} cannot be repeated without it."
        yield from beyond_repair(advice, read_checkpoint, folder.parent_weights)
    # The latest first, so that a damaged best is replaced by a sound file.
    for path in (entry.location for entry in reversed(checkpoints.read_index(folder).entries)):
        yield from unless_readable(partial(drop, path), read_own_checkpoint, path, folder.run_id())
    if (index := checkpoints.read_index(folder)).latest and not index.best:
        yield Finding(
            "problem", f"{folder} has lost its best checkpoint.", partial(checkpoints.mend_index, folder)
        )


def _read_game(rollout_id: str, stored_path: str) -> None:
    game = read_rollout(path := locate(stored_path))
    if game["meta"]["rollout_id"] != rollout_id:
        raise files.damaged(path, "it holds another game")
    if len(game["steps"]) not in (game["summary"]["steps"], 0 if game.get("trace") else None):
        raise files.damaged(path, "some of its steps are missing")


def _drop_game(folder: PhaseFolder, entry: GameEntry) -> None:
    evals.write_index(folder, evals.read_index(folder).without([entry]))
    index = manual.read_index(folder)
    manual.write_index(
        folder, index.of_sets({name: one.without([entry]) for name, one in index.sets.items()})
    )
    folder.set_aside(entry.location)


def _restore_summary(folder: PhaseFolder, path: Path) -> None:
    """An eval's summary is in the eval history; any other is worked out from the games beside it."""
    history = lines.read(folder.eval_history, EvalScore) if folder.evals in path.parents else ()
    if score := next((one for one in history if path.parent.name == f"eval_{one.id}"), None):
        figures = score.model_dump(exclude={"id", "step_count", "env_steps", "seconds", "held_out_agreement"})
        records.write(path, SetSummary(**figures, eval_id=score.id, steps=score.step_count))
    elif games := list(sets.entries_in(folder, path.parent)):
        records.write(path, SetSummary.of(games))


def _read_teacher_batch(folder: PhaseFolder) -> None:
    records.read(folder.train_rollouts / "index.json", teacher_batches.BatchIndex)
    for game in records.read(folder.train_rollouts / "summary.json", teacher_batches.BatchSummary).rollouts:
        _read_game(game.id, game.path)
