"""A stage as the list and the detail show it. Everything is read from the files on each request."""

from dataclasses import asdict

from django.forms import model_to_dict

from rollouts.models import Rollout
from snakeproj.api.errors import as_refusal, describe
from snakeproj.api.present.records import Fields, fields_of
from stages.errors import SnakeLabError
from stages.models import Checkpoint, Metric, Phase, Stage
from stages.models.base import phase_folder
from stages.storage.checkpoints import awaiting_eval
from stages.storage.layout import listed_sizes
from stages.storage.state import StageState
from stages.terms import PHASES
from training.runs import controls
from training.runs.probe import Probe, probe


def stage_list() -> list[Fields]:
    return [_list_item(size) for size in listed_sizes()]


def _list_item(size: int) -> Fields:
    try:
        return _summary(size)
    except (SnakeLabError, OSError) as failure:  # one unreadable stage must not hide the others
        error = as_refusal(failure)
        blank = {"stage_id": size, "size": size, "last_activity_at_ms": 0, "probe": _probe(Probe())}
        return asdict(StageState()) | blank | {"error": describe(error)}


def _summary(size: int) -> Fields:
    # A run may end between the two reads. Reading again keeps `paused` from showing beside a live probe.
    found, stage = probe(size), Stage.objects.load(size)
    if (found.alive or found.stale_running) != ("running" in (stage.bc_status, stage.ppo_status)):
        found, stage = probe(size), Stage.objects.load(size)
    return model_to_dict(stage) | {"last_activity_at_ms": stage.last_updated_ms, "probe": _probe(found)}


def _probe(found: Probe) -> Fields:
    return asdict(found) | {"progress": {"done": found.done, "total": found.total} if found.total else None}


def stage_detail(size: int) -> Fields:
    summary = _summary(size)
    return summary | {
        "prev_stage": _previous(summary["prev_stage"]) if summary["prev_stage"] else None,
        "phases": {phase: _phase(size, phase) for phase in PHASES},
        "eval_rollouts": _eval_rollouts(size),
        "metrics": {phase: Metric.objects.tail(size, phase) for phase in PHASES},
        "actions": {action: _action(refusal) for action, refusal in controls.actions(size).items()},
    }


def _previous(size: int) -> Fields:
    bc, ppo = (Phase.objects.load(size, phase) for phase in PHASES)
    statuses = {"bc_status": bc.status, "ppo_status": ppo.status, "completed": controls.is_completed(size)}
    return {"stage_id": size, **statuses, "recipe": ppo.recipe, "network": ppo.network}


def _phase(size: int, phase: str) -> Fields:
    newest = next(iter(Checkpoint.objects.of(size, phase, "latest")), None)
    last_eval = fields_of(newest) | {"eval_id": newest.id, "steps": newest.step_count} if newest else None
    row = Phase.objects.load(size, phase)
    pending = row.status == "paused" and awaiting_eval(phase_folder(size, phase)) is not None
    return fields_of(row) | {"last_eval": last_eval, "eval_pending": pending}


def _eval_rollouts(size: int) -> list[Fields]:
    rows = [row for phase in PHASES for row in Rollout.objects.of(size, phase, "eval")]
    return [fields_of(row) for row in sorted(rows, key=lambda row: (not row.is_best, -row.created_at_ms))]


def _action(refusal: SnakeLabError | None) -> Fields:
    return {"allowed": False, **describe(refusal)} if refusal else {"allowed": True}
