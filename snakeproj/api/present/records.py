"""Checkpoints, rollouts and jobs as the API shows them."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from django.db.models import Model
from django.forms import model_to_dict

from rollouts.models import SOURCES, Rollout
from rollouts.recording import steps_window
from snakeproj.api.serializers.rollouts import DEFAULT_WINDOW, MAX_WINDOW
from stages.models import Checkpoint
from stages.models.base import check_listed, every_phase
from stages.models.phase import run_facts
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder
from training.jobs.records import Job
from training.jobs.requests import active_jobs

Fields = dict[str, Any]


def fields_of(row: Model) -> Fields:
    """The fields that have a value. A serializer shows one that is left out as null, or not at all."""
    return {name: value for name, value in model_to_dict(row).items() if value is not None}


def chosen_phases(filters: Fields) -> list[PhaseFolder]:
    size, phase = filters.get("stage_id"), filters.get("phase")
    if size is not None:
        check_listed(size)
    return [it for it in every_phase() if size in (None, it.size) and phase in (None, it.phase)]


def checkpoint_list(filters: Fields) -> list[Fields]:
    jobs = {key: job.job_id for key, job in active_jobs().items()}
    items = []
    for folder in chosen_phases(filters):
        run_id = run_facts(folder).get("run_id", "")
        games = Counter(it.checkpoint_id for it in _listed_games(folder, "manual"))
        for row in Checkpoint.objects.of(folder.size, folder.phase, filters.get("type")):
            items.append(_checkpoint(row, games[row.id], jobs.get((run_id, row.id))))
    return items


def _checkpoint(row: Checkpoint, manual_games: int, job_id: str | None) -> Fields:
    return fields_of(row) | {
        "type": row.shelf,
        "available": row.available,
        "has_manual_rollouts": manual_games > 0,
        "manual_rollout_count": manual_games,
        "active_job_id": job_id,
    }


def job_status(job: Job) -> Fields:
    return asdict(job) | {"progress": {"done": job.done, "total": job.total}}


def rollout_list(filters: Fields) -> list[Fields]:
    return [
        fields_of(row)
        for folder in chosen_phases(filters)
        for source in SOURCES
        if filters.get("source", source) == source
        for row in _listed_games(folder, source, filters.get("checkpoint_id"))
    ]


def _listed_games(folder: PhaseFolder, source: str, checkpoint_id: str | None = None) -> list[Rollout]:
    """A manual set that has lost a file shows as short, so that the user knows to play it again."""
    rows = Rollout.objects.of(folder.size, folder.phase, source, checkpoint_id)
    return [row for row in rows if source != "manual" or row.available]


def rollout_window(rollout_id: str, query: Fields) -> Fields:
    document = Rollout.objects.read(query["stage_id"], query["phase"], query["source"], rollout_id)
    return window_of(document, query)


def window_of(document: Document, query: Fields) -> Fields:
    # A file with bare steps has as many as it has, even if its summary promises more.
    total = len(document["steps"]) or (document["summary"]["steps"] if document.get("trace") else 0)
    offset, limit = query["offset"], query.get("limit", total if total <= MAX_WINDOW else DEFAULT_WINDOW)
    steps = steps_window(document, offset, limit) if offset < total else []
    return {
        "ok": True,
        "rollout": document | {"steps": steps},
        "offset": offset,
        "next_offset": offset + limit if offset + limit < total else None,
    }
