"""What happened, a line at a time in `events.jsonl`, and the usage figures drawn from it."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from stages.errors import WriteFailed
from stages.storage import lines
from stages.storage.paths import data_root
from stages.storage.records import Fields, Maybe, Record
from stages.terms import now_ms


class Event(Record):
    event: str
    phase: Maybe[str] = None
    coverage: Maybe[float] = None
    ok: Maybe[bool] = None


def events_path() -> Path:
    return data_root() / "events.jsonl"


def record(event: str, **fields: object) -> None:
    """An event is only a note: failing to write one never fails what it tells of."""
    with suppress(WriteFailed):
        lines.append(events_path(), {"event": event, "timestamp_ms": now_ms(), **fields}, durable=False)


class SuccessRate(Fields):
    attempts: int
    succeeded: int
    success_rate: float | None

    @classmethod
    def of(cls, succeeded: int, attempts: int) -> "SuccessRate":
        return cls(
            attempts=attempts, succeeded=succeeded, success_rate=succeeded / attempts if attempts else None
        )


class Coverage(Fields):
    mean: float | None
    max: float | None


class CoverageByPhase(Fields):
    bc: Coverage
    ppo: Coverage


class Stats(Fields):
    starts: SuccessRate
    eval_rollouts: SuccessRate
    manual_rollouts: SuccessRate
    coverage: CoverageByPhase
    checkpoints: int
    rollout_plays: int


@dataclass
class _Totals:
    events: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    coverages: dict[str | None, list[float]] = field(default_factory=lambda: defaultdict(list))  # by phase

    def add(self, line: bytes) -> bool:
        if found := lines.parse(line, Event):
            self.events[found.event] += 1
            self.failures[found.event] += found.ok is False
            if found.event == "checkpoint_generate" and found.coverage is not None:
                self.coverages[found.phase].append(found.coverage)
        return True

    def coverage(self, phase: str) -> Coverage:
        saved = self.coverages[phase]
        return Coverage(mean=sum(saved) / len(saved) if saved else None, max=max(saved, default=None))


@lru_cache(maxsize=1)
def _follower(path: Path) -> lines.Follower[_Totals]:
    return lines.Follower(path, _Totals)


def stats() -> Stats:
    with _follower(events_path()).caught_up(_Totals.add) as totals:
        seen = totals.events
        attempts, saves = seen["stage_start"] + seen["stage_resume"], seen["checkpoint_generate"]
        manual = seen["rollout_generate_manual"]
        return Stats(
            starts=SuccessRate.of(min(seen["stage_running"], attempts), attempts),
            eval_rollouts=SuccessRate.of(saves, saves + seen["eval_failed"]),
            manual_rollouts=SuccessRate.of(manual - totals.failures["rollout_generate_manual"], manual),
            coverage=CoverageByPhase(bc=totals.coverage("bc"), ppo=totals.coverage("ppo")),
            checkpoints=saves,
            rollout_plays=seen["rollout_play"],
        )
