"""The checks and repairs of a phase's folder, wherever it lies. What cannot be read is set aside."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

from rollouts.recording import read_rollout
from rollouts.stored import evals, manual, sets, teacher_batches
from rollouts.stored.demos import Demonstrations
from rollouts.stored.sets import GameEntry, SetSummary
from snakeproj.doctor.findings import Finding, beyond_repair, check_lines, unless_readable
from stages.formats import checkpoints
from stages.formats.checkpoints import EvalScore
from stages.formats.phase import MetricsLine, PhaseFolder
from stages.storage import files, lines, records
from stages.storage.paths import locate, relative
from training.runs.phase.description import read_run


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
