"""A played game as a rollout file, and back."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import orjson

from rollouts.game.terms import ACTIONS, DIRECTIONS, PlayedGame
from rollouts.replay import Replay, Step
from stages.errors import MissingData
from stages.storage import files
from stages.storage.files import Document, Shape
from stages.storage.paths import PhaseFolder
from stages.terms import episode_id

SCHEMA_VERSION = TRACE_VERSION = 1
FULL_STEPS_LIMIT = 2048  # a whole 30×30 game would take 670 MB as steps

CONVENTIONS = {
    "coord": "xy",
    "coord_origin": "top-left",
    "row_dir": "down",
    "col_dir": "right",
    "dir_order": list(DIRECTIONS),
    "action_space": "relative_lsr",
    "action_map": list(ACTIONS),
    "step_state": "pre_action",
}

FILE: Shape = {"meta": dict, "summary": dict, "steps": list, "trace": dict | None}
META: Shape = {"size": int, "rollout_id": str}
SUMMARY: Shape = {"coverage": float | int, "length_max": int, "steps": int, "reward_total": float | int}
TRACE_FAULTS = (LookupError, TypeError, ValueError, ArithmeticError)


@dataclass(frozen=True)
class Occasion:
    """Where and when a set of games was played."""

    folder: PhaseFolder
    kind: Literal["train", "eval", "manual"]
    episode: int
    created_at_ms: int

    @property
    def id(self) -> str:
        return episode_id(self.episode)


def record(game: PlayedGame, occasion: Occasion, number: int, *, with_steps: bool = True) -> Document:
    """Return the file's content for the `number`-th game of a set, counted from 1."""
    document: Document = {
        "meta": _meta(game, occasion, number),
        "summary": _summary(game, occasion),
        "steps": [],
        "trace": _trace(game),
    }
    if with_steps and game.steps <= FULL_STEPS_LIMIT:
        document["steps"] = Replay(document).take(game.steps)
    return document


def _meta(game: PlayedGame, occasion: Occasion, number: int) -> Document:
    by_teacher = occasion.kind == "train"
    return {
        "schema_version": SCHEMA_VERSION,
        "stage_id": occasion.folder.size,
        "size": game.rules.size,
        "phase": occasion.folder.phase,
        "kind": occasion.kind,
        "collect_id" if by_teacher else "eval_id": occasion.id,
        "rollout_id": f"{occasion.id}-{number}",
        "episode": occasion.episode,
        "seed": int(game.seed),
        "created_at_ms": occasion.created_at_ms,
        "max_steps": int(game.rules.max_steps),
        "starving": bool(game.rules.starving),
        **({} if by_teacher else {"rewards": game.rules.rewards._asdict()}),
        **CONVENTIONS,
    }


def _summary(game: PlayedGame, occasion: Occasion) -> Document:
    return {
        # A snake never shrinks, so its last length is also its greatest.
        "coverage": float(game.coverage),
        "coverage_max": float(game.coverage),
        "length_max": int(game.length),
        "snake_length_max": int(game.length),
        "steps": game.steps,
        "reward_total": float(game.reward_total),
        "end_reason": game.end_reason,
        "terminated": game.end_reason != "step_cap",
        "truncated": game.end_reason == "step_cap",
        "created_at_ms": occasion.created_at_ms,
    }


def _trace(game: PlayedGame) -> Document:
    letters = np.frombuffer("".join(ACTIONS).encode(), dtype=np.uint8)
    trace = {
        "version": TRACE_VERSION,
        "start": {"snake": game.start.tolist(), "dir": DIRECTIONS[game.start_direction]},
        "actions": letters[game.actions].tobytes().decode(),
        "foods": game.foods.tolist(),
    }
    if game.probabilities is not None:
        shares = np.rint(np.nan_to_num(game.probabilities) * 255).astype(np.uint8)
        trace["probabilities"] = base64.b64encode(shares.tobytes()).decode()
    return trace


def file_name(document: Document) -> str:
    return f"rollout_{document['meta']['rollout_id']}.json"


def write_rollout(path: Path, document: Document, *, durable: bool = True) -> None:
    files.write_bytes(path, orjson.dumps(document), durable=durable)


def read_rollout(path: Path) -> Document:
    """Return a rollout file's content. A trace must replay to its summary; bare steps are taken as given."""
    document = files.read_json(path, FILE)
    fault = files.shape_fault(document["meta"], META) or files.shape_fault(document["summary"], SUMMARY)
    if fault is None and document["meta"].get("schema_version", SCHEMA_VERSION) != SCHEMA_VERSION:
        fault = f"its schema version is not {SCHEMA_VERSION}"
    if fault is None and document.get("trace") is not None and not _trace_holds(document):
        fault = "its trace does not replay to its summary"
    if fault:
        raise files.damaged(path, fault)
    return document


def _trace_holds(document: Document) -> bool:
    summary, size = document["summary"], document["meta"]["size"]
    try:
        replay = Replay(document)
        replay.skip_to(summary["steps"] - 1)
        replay.take(1)
        cells = np.array(document["trace"]["start"]["snake"] + replay.foods)
        return (
            document["trace"]["version"] == TRACE_VERSION
            and len(replay.actions) == summary["steps"]
            and len(replay.probabilities) in (0, len(ACTIONS) * summary["steps"])
            and replay.position.length == summary["length_max"]
            and cells.dtype.kind == "i"
            and bool(((cells >= 0) & (cells < size)).all())
        )
    except TRACE_FAULTS:
        return False


def steps_window(document: Document, offset: int, limit: int) -> list[Step]:
    """Return up to `limit` steps from `offset` on, expanding the trace if the file holds no steps."""
    if document["steps"] or document.get("trace") is None:
        return list(document["steps"][offset : offset + limit])
    try:
        replay = Replay(document)
        replay.skip_to(offset)
        return replay.take(limit)
    except TRACE_FAULTS:
        name = document["meta"]["rollout_id"]
        raise MissingData("damaged_file", f"The trace of rollout {name} cannot be replayed.") from None
