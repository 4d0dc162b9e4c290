"""Whether the runs of the RL Loop are sound."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from snakeproj.doctor.findings import Finding, Repair, beyond_repair, unless_readable
from snakeproj.doctor.leftovers import check_drafts, check_lines
from stages.storage import files
from training.algorithms.rl_loop.layout import JOURNALS
from training.runs.evolving import status
from training.runs.evolving.folders import LoopFolder, loop_folders
from training.runs.evolving.plans import open_trainer, read_plan


def check_loop_runs() -> Iterator[Finding]:
    for folder in reversed(loop_folders()):
        found = status.probe(folder)
        if found.status in status.LIVE:
            yield Finding("note", f"{folder} is training, so its files were not checked.")
            continue
        if found.status == "crashed":
            yield Finding("note", f"{folder} was cut off; `evolve --resume {folder.number}` goes on.")
        yield from _check_run(folder)


def _check_run(folder: LoopFolder) -> Iterator[Finding]:
    # Nothing can stand in for these, and without its state a resume would begin again, over the results.
    lost = list(beyond_repair(partial(_read_essentials, folder), f"{folder} cannot be resumed."))
    yield from lost
    if folder.files.state.exists():
        # The state holds both policies and all the figures.
        yield from _check_results(folder, None if lost else lambda: open_trainer(folder).save())
    for journal in JOURNALS:
        yield from check_lines(folder.files.journal(journal), {"version": int})
    yield from check_drafts(folder.root)


def _read_essentials(folder: LoopFolder) -> None:
    from training.algorithms.rl_loop.store import Store

    if read_plan(folder).policy is not None:
        _read_policy(folder.files.policy("start"))
    Store(folder.root).read_state()


def _check_results(folder: LoopFolder, repair: Repair | None) -> Iterator[Finding]:
    for which in ("best", "latest"):
        yield from unless_readable(partial(_read_policy, folder.files.policy(which)), repair)
    yield from unless_readable(partial(files.read_json, folder.files.stats, status.STATS), repair)


def _read_policy(path: Path) -> None:
    from training.algorithms.rl_loop.store import read_tensors

    if not path.exists():
        raise files.missing(path)
    if "weights" not in read_tensors(path):
        raise files.damaged(path, "it is cut short or of another kind")
