"""One walk over the data folder: whether every file is sound, and how to mend one that is not.

It is lazy, so each check sees what the repairs before it have done. A repair deletes nothing of value.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rollouts.stored.demos import DemoFolder, read_demo
from snakeproj.doctor.findings import Finding, beyond_repair, check_lines, unless_readable
from snakeproj.doctor.phases import check_phase
from stages.errors import NewerRelease
from stages.formats import curriculum
from stages.formats.curriculum import StageDescription, StageFolder, StageList, StageState
from stages.formats.events import Event, events_path
from stages.formats.experiments import ExperimentFolder
from stages.formats.pins import PinFolder
from stages.formats.rl_loop import JOURNALS, LoopFolder, LoopStats
from stages.storage import files, records
from stages.storage.folders import Folder
from stages.storage.headers import is_whole
from stages.storage.paths import data_root, relative
from stages.storage.records import Record
from training.runs.experiments.trial import PhaseResult
from training.runs.kinds.comparison import ComparisonFolder, ComparisonJob
from training.runs.kinds.experiment import ExperimentRun
from training.runs.kinds.rl_loop import LoopRun, loop_status
from training.runs.kinds.stage import StageRun
from training.runs.lifecycle import control
from training.runs.lifecycle.run import AnyRun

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
        if folder.has_begun():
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
