"""Whether every file in the data folder is sound, and how to mend one that is not."""

from collections.abc import Iterator
from functools import partial

from rollouts import evals, manual, teacher_batches
from rollouts.recording import SUMMARY, read_rollout
from snakeproj.doctor import mending
from snakeproj.doctor.findings import Finding, beyond_repair, unless_readable
from snakeproj.doctor.keepsakes import check_keepsakes
from snakeproj.doctor.leftovers import check_drafts, check_lines
from snakeproj.doctor.loop_runs import check_loop_runs
from stages.models.metric import LINE
from stages.models.phase import run_facts
from stages.storage import checkpoints, files, layout, ownership
from stages.storage.files import Document
from stages.storage.lines import read_records
from stages.storage.paths import PhaseFolder, data_root, events_path, locate, relative, stage_dir
from stages.storage.state import has_begun, read_state, read_stored_state, write_state
from stages.terms import PHASES
from training.runs import slot
from training.runs.description import read_run
from training.runs.lineage import was_passed_over
from training.runs.probe import probe
from training.runs.repair import mend_checkpoints, repair_interrupted, tidy


def check_records() -> Iterator[Finding]:
    """Lazy, so that each check sees what the repairs before it have done."""
    yield from _check_stages()
    yield from check_loop_runs()
    yield from check_keepsakes()


def _check_stages() -> Iterator[Finding]:
    if not (data_root() / "stages").is_dir():
        yield Finding("note", "The data folder holds no stage yet.")
        return
    yield from unless_readable(layout.read_stored_sizes, lambda: layout.write_sizes(layout.listed_sizes()))
    yield from check_lines(events_path(), {"event": str})
    for size in layout.listed_sizes():
        try:
            ownership.check_none_newer(size)
        except files.NewerRelease as refusal:
            yield Finding("problem", refusal.message)
            continue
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
        elif has_begun(folder) and not was_passed_over(folder):
            yield from _check_phase(folder)


def _check_phase(folder: PhaseFolder) -> Iterator[Finding]:
    yield from beyond_repair(partial(read_run, folder), f"{folder} can be played, but not resumed: reset it.")
    for kind in (checkpoints, evals, manual):
        yield from unless_readable(
            partial(kind.read_stored_index, folder), partial(mending.reindex, kind, folder)
        )
    yield from _check_checkpoints(folder)
    yield from _check_games(folder)
    yield from _check_teacher_batch(folder)
    yield from check_lines(folder.eval_history, checkpoints.SCORE)
    yield from check_lines(folder.metrics, LINE)
    yield from _check_episodes(folder)
    yield from check_drafts(folder.root, partial(tidy, folder))


def _check_checkpoints(folder: PhaseFolder) -> Iterator[Finding]:
    from training.policies.checkpoints import read_checkpoint
    from training.runs.recovery import read_own_checkpoint

    if folder.parent_weights.exists():
        advice = f"{folder} cannot be repeated without it."
        yield from beyond_repair(partial(read_checkpoint, folder.parent_weights), advice)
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


def _check_episodes(folder: PhaseFolder) -> Iterator[Finding]:
    recorded = {line["episode"] for line in read_records(folder.metrics, LINE)}
    saved = checkpoints.saved_episode(checkpoints.read_index(folder))
    if lost := saved - sum(1 <= episode <= saved for episode in recorded) if saved > 0 else 0:
        yield Finding(
            "note", f"{relative(folder.metrics)} has lost {lost} of its {saved} lines; training can go on."
        )
