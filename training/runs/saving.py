"""A round's save: files first, the checkpoint index last, and deletions after it."""

import math
from dataclasses import asdict

from rollouts import evals, manual, sets
from rollouts.recording import Occasion
from stages.storage import checkpoints
from stages.storage.files import FORMAT_VERSION, Document
from stages.storage.lines import append_record
from stages.storage.paths import PhaseFolder, relative
from stages.storage.state import update_phase
from stages.terms import episode_id, now_ms
from training.algorithms.contracts import EpisodeMetrics, Evaluation
from training.runs import events


def metrics_line(folder: PhaseFolder, metrics: EpisodeMetrics) -> Document:
    return {
        "version": FORMAT_VERSION,
        "stage_id": folder.size,
        "phase": folder.phase,
        "episode": int(metrics.episode),
        "timestamp_ms": now_ms(),
        "step_count": int(metrics.step_count),
        "env_steps": int(metrics.env_steps),
        **({"partial": True} if metrics.partial else {}),
        **{name: float(value) for name, value in metrics.values.items() if math.isfinite(value)},
    }


def save_line(folder: PhaseFolder, line: Document) -> None:
    append_record(folder.metrics, line)
    update_phase(folder, status="running", episode=line["episode"])


def with_score(line: Document, score: Document) -> Document:
    """The line that ends a round carries that round's own eval."""
    played = {name: score[name] for name in ("games", "wins", "step_count", "reward_total") if name in score}
    return {**line, "coverage": score["coverage"], "eval": played}


def save_round(folder: PhaseFolder, episode: int, evaluation: Evaluation, line: Document | None) -> Document:
    """Publish the weights of `episode`, which are on disk already, and return their score."""
    occasion = Occasion(folder, "eval", episode, now_ms())
    summary = {"episode": episode, "created_at_ms": occasion.created_at_ms, **asdict(evaluation.summary)}
    score = {"id": episode_id(episode), **summary}
    score["step_count"] = score.pop("steps")
    saved, games = checkpoints.read_index(folder), evals.read_index(folder)

    new_games = evals.stage_eval(occasion, evaluation.recorded, {"eval_id": occasion.id, **summary}, games)
    entry = {**score, "path": relative(folder.checkpoint("latest", occasion.id))}
    new_best = checkpoints.copy_to_best(folder, entry) if saved.challenger([entry]) else None
    new_saved = saved.shelve([entry], new_best)
    append_record(folder.eval_history, {"version": FORMAT_VERSION, **score})
    if line:
        append_record(folder.metrics, with_score(line, score))
    checkpoints.write_index(folder, new_saved)

    where = {"stage_id": folder.size, "phase": folder.phase}
    events.record("checkpoint_generate", **where, checkpoint_id=occasion.id, coverage=score["coverage"])
    update_phase(folder, status="running", episode=episode, last_eval_coverage=score["coverage"])
    # What the last index named stays for one more round, for a reader who has only just read it.
    checkpoints.sweep(folder, saved, new_saved)
    sets.sweep(folder.evals, games, new_games)
    manual.trim(folder)
    return score
