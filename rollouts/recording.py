"""A played game as a rollout file, and back."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, cast

import numpy as np

from rollouts.game.terms import ACTIONS, DIRECTIONS, MAX_SIZE, PLAYED_MOVES, PlayedGame, Rules
from rollouts.replay import Replay, contradiction
from rollouts.schema import (
    Conventions,
    Playable,
    RewardAmounts,
    Rollout,
    RolloutMeta,
    RolloutSummary,
    Step,
    Trace,
)
from stages.errors import MissingData, StateConflict
from stages.storage import files, records
from stages.terms import PhaseName, episode_id

SCHEMA_VERSION = TRACE_VERSION = 1
FULL_STEPS_LIMIT = 2048  # a whole 30×30 game would take 670 MB as steps
CUT_SHORT = ("step_cap", "unfinished")
TRACE_FAULTS = (LookupError, TypeError, ValueError, ArithmeticError)
CONVENTIONS: Conventions = {
    "coord": "xy",
    "coord_origin": "top-left",
    "row_dir": "down",
    "col_dir": "right",
    "action_space": "relative_lsr",
    "step_state": "pre_action",
}

Kind = Literal["train", "eval", "manual", "comparison", "alternative", "play", "demo"]


class Metadata(NamedTuple):
    """Why and when a set of games was played."""

    phase: PhaseName
    kind: Kind
    episode: int
    created_at_ms: int

    @property
    def id(self) -> str:
        return episode_id(self.episode)


def record(game: PlayedGame, metadata: Metadata, number: int, *, with_steps: bool = True) -> Rollout:
    """Return the file's content for the `number`-th game of a set, counted from 1."""
    summary = RolloutSummary(
        coverage=float(game.coverage),
        coverage_max=float(game.coverage),  # a snake never shrinks
        length_max=int(game.length),
        snake_length_max=int(game.length),
        steps=game.steps,
        reward_total=float(game.reward_total),
        end_reason=game.end_reason,
        terminated=game.end_reason not in CUT_SHORT,
        truncated=game.end_reason in CUT_SHORT,
        created_at_ms=metadata.created_at_ms,
    )
    rollout = Rollout(meta=_meta(game, metadata, number), summary=summary, steps=[], trace=_trace(game))
    if with_steps and game.steps <= FULL_STEPS_LIMIT:
        rollout["steps"] = Replay(rollout).take(game.steps)
    return rollout


def traced(game: PlayedGame, kind: Kind = "demo", created_at_ms: int = 0) -> Rollout:
    """The short form of a game that belongs to no phase."""
    return record(game, Metadata("bc", kind, 0, created_at_ms), 1, with_steps=False)


def _meta(game: PlayedGame, metadata: Metadata, number: int) -> RolloutMeta:
    meta = RolloutMeta(
        schema_version=SCHEMA_VERSION,
        stage_id=game.rules.size,
        size=game.rules.size,
        phase=metadata.phase,
        kind=metadata.kind,
        rollout_id=f"{metadata.id}-{number}",
        episode=metadata.episode,
        seed=int(game.seed),
        created_at_ms=metadata.created_at_ms,
        max_steps=int(game.rules.max_steps),
        starving=bool(game.rules.starving),
        dir_order=list(DIRECTIONS),
        action_map=list(ACTIONS),
        **CONVENTIONS,
    )
    if metadata.kind == "train":
        return meta | {"collect_id": metadata.id}
    return meta | {"eval_id": metadata.id, "rewards": cast(RewardAmounts, game.rules.rewards._asdict())}


def _trace(game: PlayedGame) -> Trace:
    letters = np.frombuffer("".join(PLAYED_MOVES).encode(), dtype=np.uint8)
    trace = Trace(
        version=TRACE_VERSION,
        start={"snake": game.start.tolist(), "dir": DIRECTIONS[game.start_direction]},
        actions=letters[game.actions].tobytes().decode(),
        foods=game.foods.tolist(),
    )
    if game.probabilities is not None:
        shares = np.rint(np.nan_to_num(game.probabilities) * 255).astype(np.uint8)
        trace["probabilities"] = base64.b64encode(shares.tobytes()).decode()
    return trace


def played_game(rollout: Rollout) -> PlayedGame:
    """Of a rollout that we wrote, which is not checked. Any other goes to the referee."""
    meta, trace, summary = rollout["meta"], rollout["trace"], rollout["summary"]
    as_numbers = bytes.maketrans("".join(PLAYED_MOVES).encode(), bytes(range(len(PLAYED_MOVES))))
    return PlayedGame(
        rules=Rules(meta["size"], meta["max_steps"], meta.get("starving", True)),
        seed=meta["seed"],
        start=np.array(trace["start"]["snake"], np.int32),
        start_direction=DIRECTIONS.index(trace["start"]["dir"]),
        actions=np.frombuffer(trace["actions"].encode().translate(as_numbers), np.uint8),
        foods=np.array(trace["foods"], np.int32),
        probabilities=None,
        end_reason=summary["end_reason"],
        length=summary["length_max"],
        reward_total=summary["reward_total"],
    )


def file_name(rollout: Rollout) -> str:
    return f"rollout_{rollout['meta']['rollout_id']}.json"


def write_rollout(path: Path, rollout: Rollout, *, durable: bool = True) -> None:
    files.write_bytes(path, records.encode(rollout), durable=durable)


def read_rollout(path: Path) -> Rollout:
    return decode_rollout(files.read_bytes(path), path)


def decode_rollout(content: bytes, path: Path) -> Rollout:
    """A trace must replay to its summary and its steps. Bare steps are taken as given."""
    rollout = cast(Rollout, records.decode(content, Playable, path))
    if not 2 <= rollout["meta"]["size"] <= MAX_SIZE:
        raise files.damaged(path, f"its size is not from 2 to {MAX_SIZE}")
    if rollout.get("trace") is None:
        return rollout
    rewards: object = rollout["meta"].get("rewards", {})
    if not (
        isinstance(rewards, dict) and all(isinstance(amount, int | float) for amount in rewards.values())
    ):
        raise files.damaged(path, "`meta.rewards` must hold only numbers")
    if not _trace_holds(rollout):
        raise files.damaged(path, "its trace does not replay to its summary")
    cause = contradiction(rollout, _before_a_gap(rollout["steps"]))
    if cause:
        raise files.damaged(path, f"at {cause}")
    return rollout


def _before_a_gap(steps: Sequence[object]) -> Sequence[object]:
    """The console plays a stored game as far as its first missing step."""
    gaps = (t for t, step in enumerate(steps) if not isinstance(step, dict) or step.get("t", t) != t)
    return steps[: next(gaps, None)]


def _trace_holds(rollout: Rollout) -> bool:
    summary, trace = rollout["summary"], rollout["trace"]
    try:
        replay = Replay(rollout)
        replay.skip_to(summary["steps"] - 1)
        replay.take(1)
    except TRACE_FAULTS:
        return False
    return (
        trace["version"] == TRACE_VERSION
        and len(replay.actions) == summary["steps"]
        and len(replay.probabilities) in (0, len(ACTIONS) * summary["steps"])
        and replay.position.length == summary["length_max"]
        and all(0 <= min(cell) <= max(cell) < replay.size for cell in trace["start"]["snake"] + replay.foods)
    )


def check_not_replaced(rollout: Rollout, created_at_ms: int | None) -> Rollout:
    """An id is used again by a new manual set, and after a reset. The game's time tells the two apart."""
    if created_at_ms not in (None, rollout["meta"].get("created_at_ms")):
        name = rollout["meta"]["rollout_id"]
        raise StateConflict("rollout_replaced", f"Rollout {name} has been replaced by another game since.")
    return rollout


def steps_window(rollout: Rollout, offset: int, limit: int) -> list[Step]:
    """Return up to `limit` steps from `offset` on, expanding the trace if the file holds no steps."""
    if rollout["steps"] or rollout.get("trace") is None:
        return rollout["steps"][offset : offset + limit]
    try:
        replay = Replay(rollout)
        replay.skip_to(offset)
        return replay.take(limit)
    except TRACE_FAULTS:
        name = rollout["meta"]["rollout_id"]
        raise MissingData("damaged_file", f"The trace of rollout {name} cannot be replayed.") from None
