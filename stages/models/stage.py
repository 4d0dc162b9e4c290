from collections.abc import Iterator
from typing import Any, ClassVar

from django.db import models

from stages.models.base import FileManager, choices, open_stage
from stages.storage import checkpoints
from stages.storage.files import Document
from stages.storage.layout import listed_sizes, previous_size
from stages.storage.paths import PhaseFolder
from stages.storage.ranking import Shelves
from stages.storage.state import StageState, read_state
from stages.terms import PHASES, STATUSES, PhaseName
from stages.transitions import stage_status


class StageManager(FileManager["Stage"]):
    def rows(self) -> Iterator["Stage"]:
        return (self.load(size) for size in listed_sizes())

    def load(self, size: int) -> "Stage":
        open_stage(size)
        state = read_state(size)
        saved = {phase: _saved(PhaseFolder(size, phase), state) for phase in PHASES}
        last_eval = _last_eval("ppo", saved["ppo"]) or _last_eval("bc", saved["bc"])
        changed_at_ms = state.last_status_change_at_ms or state.updated_at_ms
        return Stage(
            stage_id=size,
            size=size,
            status=stage_status(state.bc_status, state.ppo_status),
            current_phase=state.current_phase,
            **_phase_fields("bc", state, saved["bc"]),
            **_phase_fields("ppo", state, saved["ppo"]),
            last_eval=last_eval,
            last_eval_coverage=last_eval["coverage"] if last_eval else state.last_eval_coverage,
            updated_at_ms=state.updated_at_ms,
            last_status_change_at_ms=changed_at_ms,
            last_updated_ms=last_eval["created_at_ms"] if last_eval else changed_at_ms,
            prev_stage=previous_size(size),
        )


def _saved(folder: PhaseFolder, state: StageState) -> Shelves:
    return Shelves() if state.status(folder.phase) == "not_started" else checkpoints.read_index(folder)


def _phase_fields(phase: PhaseName, state: StageState, saved: Shelves) -> dict[str, Any]:
    return {
        f"{phase}_status": state.status(phase),
        # The state is written after the checkpoint index, so it may be one save behind.
        f"{phase}_episode": max(state.episode(phase), checkpoints.saved_episode(saved)),
        f"{phase}_eval_coverage": saved.latest[0]["coverage"] if saved.latest else None,
        f"has_{phase}_best_checkpoint": bool(saved.best),
    }


def _last_eval(phase: PhaseName, saved: Shelves) -> Document | None:
    if not saved.latest:
        return None
    entry = saved.latest[0]
    shown = ("episode", "coverage", "length_max", "reward_total", "games", "wins", "created_at_ms")
    named = {"phase": phase, "eval_id": entry["id"], "steps": entry["step_count"]}
    return named | {name: entry[name] for name in shown if name in entry}


class Stage(models.Model):
    """One board size of the curriculum."""

    stage_id = models.IntegerField(primary_key=True)
    size = models.IntegerField()
    status = models.TextField(choices=choices(STATUSES))
    current_phase = models.TextField(choices=choices(PHASES), null=True)
    bc_status = models.TextField(choices=choices(STATUSES))
    ppo_status = models.TextField(choices=choices(STATUSES))
    bc_episode = models.BigIntegerField()
    ppo_episode = models.BigIntegerField()
    bc_eval_coverage = models.FloatField(null=True)
    ppo_eval_coverage = models.FloatField(null=True)
    has_bc_best_checkpoint = models.BooleanField()
    has_ppo_best_checkpoint = models.BooleanField()
    last_eval = models.JSONField(null=True)
    last_eval_coverage = models.FloatField(null=True)
    updated_at_ms = models.BigIntegerField()
    last_status_change_at_ms = models.BigIntegerField()
    last_updated_ms = models.BigIntegerField()
    prev_stage = models.IntegerField(null=True)

    objects: ClassVar[StageManager] = StageManager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"Stage {self.size}"
