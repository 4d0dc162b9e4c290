"""Whether every file in the data folder is sound, and how to mend one that is not."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rollouts import evals, manual, teacher_batches
from rollouts.recording import SUMMARY, read_rollout
from snakeproj.doctor import mending
from snakeproj.doctor.findings import Finding, unless_readable
from stages.models.metric import LINE
from stages.models.phase import run_facts
from stages.storage import checkpoints, files, layout
from stages.storage.files import Document, Shape
from stages.storage.lines import parse_record, read_records
from stages.storage.paths import PhaseFolder, data_root, events_path, locate, relative, stage_dir
from stages.storage.state import has_begun, read_state, read_stored_state, write_state
from stages.terms import PHASES
from training.runs import slot
from training.runs.description import read_run
from training.runs.probe import probe
from training.runs.repair import mend_checkpoints, repair_interrupted, tidy


def check_records() -> Iterator[Finding]:
    """Lazy, so that each check sees what the repairs before it have done."""
    if not (data_root() / "stages").is_dir():
        yield Finding("note", "The data folder holds no stage yet.")
        return
    yield from unless_readable(layout.read_stored_sizes, lambda: layout.write_sizes(layout.listed_sizes()))
    yield from _check_lines(events_path(), {"event": str})
    for size in layout.listed_sizes():
        if stage_dir(size).is_dir():
            yield from _check_stage(size)


def _check_stage(size: int) -> Iterator[Finding]:
    description = partial(
        files.read_json, stage_dir(size) / "stage.json", {"size": int, "created_at_ms": int}
    )
    yield from unless_readable(description, partial(mending.describe_stage, size))
    yield from unless_readable(partial(read_stored_state, size), lambda: write_state(size, read_state(size)))
    if (found := probe(size)).stale_running:
        message = f"Stage {size} says it is running, but is not. {found.last_error}"
        yield Finding("problem", message, partial(repair_interrupted, queued_too=False))
    for folder in (PhaseFolder(size, phase) for phase in PHASES):
        if slot.live_launch(folder):
            yield Finding("note", f"{folder} is training, so its files were not checked.")
        elif has_begun(folder):
            yield from _check_phase(folder)


def _check_phase(folder: PhaseFolder) -> Iterator[Finding]:
    for finding in unless_readable(partial(read_run, folder), None):
        yield Finding("problem", f"{finding.message} {folder} can be played, but not resumed: reset it.")
    for kind in (checkpoints, evals, manual):
        yield from unless_readable(
            partial(kind.read_stored_index, folder), partial(mending.reindex, kind, folder)
        )
    yield from _check_checkpoints(folder)
    yield from _check_games(folder)
    yield from _check_teacher_batch(folder)
    yield from _check_lines(folder.eval_history, checkpoints.SCORE)
    yield from _check_lines(folder.metrics, LINE)
    yield from _check_episodes(folder)
    if drafts := list(folder.root.rglob(f".*{files.DRAFT_SUFFIX}")):
        yield Finding("problem", f"An interrupted write left {relative(drafts[0])}.", partial(tidy, folder))


def _check_checkpoints(folder: PhaseFolder) -> Iterator[Finding]:
    from training.runs.recovery import read_own_checkpoint

    run_id = run_facts(folder).get("run_id")
    # The latest first, so that a damaged best is replaced by a sound file.
    for entry in reversed(checkpoints.read_index(folder).entries):
        path = data_root() / entry["path"]
        drop = partial(mending.drop_checkpoint, folder, path)
        yield from unless_readable(partial(read_own_checkpoint, path, run_id), drop)
    saved = checkpoints.read_index(folder)
    if saved.latest and not saved.best:
        message = f"{folder} has lost its best checkpoint."
        yield Finding("problem", message, partial(mend_checkpoints, folder))


def _check_games(folder: PhaseFolder) -> Iterator[Finding]:
    indexes = [evals.read_index(folder), *(one.shelves for one in manual.read_index(folder).values())]
    entries = [entry for shelves in indexes for entry in shelves.entries]
    for entry in entries:
        yield from unless_readable(partial(_read_game, entry), partial(mending.drop_game, folder, entry))
    for path in sorted({(data_root() / entry["path"]).parent.parent / "summary.json" for entry in entries}):
        restore = partial(mending.restore_summary, folder, path)
        yield from unless_readable(partial(files.read_json, path, SUMMARY), restore)


def _read_game(entry: Document) -> None:
    path = locate(entry["path"])
    game = read_rollout(path)
    if game["meta"]["rollout_id"] != entry["id"]:
        raise files.damaged(path, "it holds another game")
    if len(game["steps"]) not in (game["summary"]["steps"], 0 if game.get("trace") else None):
        raise files.damaged(path, "some of its steps are missing")


def _check_teacher_batch(folder: PhaseFolder) -> Iterator[Finding]:
    if files.children(folder.train_rollouts):
        yield from unless_readable(
            partial(_read_teacher_batch, folder), partial(teacher_batches.clear, folder)
        )


def _read_teacher_batch(folder: PhaseFolder) -> None:
    files.read_json(folder.train_rollouts / "index.json", {"latest": dict})
    summary = folder.train_rollouts / "summary.json"
    for entry in files.read_json(summary, {"rollouts": list})["rollouts"]:
        if fault := files.shape_fault(entry, {"id": str, "path": str}):
            raise files.damaged(summary, fault)
        _read_game(entry)


def _check_lines(path: Path, shape: Shape) -> Iterator[Finding]:
    lines = files.read_bytes(path).splitlines(keepends=True) if path.is_file() else []
    bad = [n for n, line in enumerate(lines, 1) if not (line.endswith(b"\n") and parse_record(line, shape))]
    if bad:
        cause = f"line {bad[0]} is cut short or foreign" + (f", and {len(bad) - 1} more" if bad[1:] else "")
        yield Finding(
            "problem", files.damaged(path, cause).message, partial(mending.drop_bad_lines, path, shape)
        )


def _check_episodes(folder: PhaseFolder) -> Iterator[Finding]:
    recorded = {line["episode"] for line in read_records(folder.metrics, LINE)}
    saved = checkpoints.saved_episode(checkpoints.read_index(folder))
    if lost := saved - sum(1 <= episode <= saved for episode in recorded) if saved > 0 else 0:
        yield Finding(
            "note", f"{relative(folder.metrics)} has lost {lost} of its {saved} lines; training can go on."
        )
