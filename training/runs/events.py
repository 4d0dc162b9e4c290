"""What happened, a line at a time in `events.jsonl`, and the figures drawn from it."""

from collections import defaultdict
from contextlib import suppress
from statistics import fmean
from typing import Any

from stages.errors import WriteFailed
from stages.storage.files import FORMAT_VERSION, Document
from stages.storage.lines import append_record, read_records
from stages.storage.paths import events_path
from stages.terms import PHASES, now_ms


def record(name: str, **fields: Any) -> None:
    """An event is only a note: failing to write one never fails what it tells of."""
    event = {"version": FORMAT_VERSION, "event": name, "timestamp_ms": now_ms(), **fields}
    with suppress(WriteFailed):
        append_record(events_path(), event, durable=False)


def stats() -> Document:
    seen: dict[str, list[Document]] = defaultdict(list)
    for event in read_records(events_path(), {"event": str, "coverage": float | int | None}):
        seen[event["event"]].append(event)
    attempts, saves = len(seen["stage_start"]) + len(seen["stage_resume"]), seen["checkpoint_generate"]
    manual = seen["rollout_generate_manual"]
    return {
        "starts": _rate(min(len(seen["stage_running"]), attempts), attempts),
        "eval_rollouts": _rate(len(saves), len(saves) + len(seen["eval_failed"])),
        "manual_rollouts": _rate(sum(bool(event.get("ok", True)) for event in manual), len(manual)),
        "coverage": {phase: _coverage(saves, phase) for phase in PHASES},
        "checkpoints": len(saves),
        "rollout_plays": len(seen["rollout_play"]),
    }


def _rate(succeeded: int, attempts: int) -> Document:
    rate = succeeded / attempts if attempts else None
    return {"attempts": attempts, "succeeded": succeeded, "success_rate": rate}


def _coverage(saves: list[Document], phase: str) -> Document:
    values = [
        one["coverage"] for one in saves if one.get("phase") == phase and one.get("coverage") is not None
    ]
    return {"mean": fmean(values) if values else None, "max": max(values, default=None)}
