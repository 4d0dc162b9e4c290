"""Comparisons as the API shows them."""

from contextlib import suppress

from snakeproj.api.errors import describe
from snakeproj.api.present.records import Fields
from stages.errors import MissingData
from training.comparing import store
from training.comparing.store import ComparisonFolder
from training.jobs.comparing import comparison_jobs
from training.jobs.records import INTERRUPTED, Job


def comparison_list() -> list[Fields]:
    jobs, items = comparison_jobs(), []
    for folder in store.comparison_folders():
        with suppress(MissingData):  # one damaged comparison must not take the list down
            items.append(_item(folder, jobs.get(folder.id)))
    return sorted(items, key=lambda item: -item["created_at_ms"])


def comparison_detail(folder: ComparisonFolder) -> Fields:
    item = _item(folder, comparison_jobs().get(folder.id))
    return item | {"result": store.read_result(folder) if item["status"] == "succeeded" else None}


def _item(folder: ComparisonFolder, job: Job | None) -> Fields:
    """A job's record is not kept for long, so without one it is the result that tells how it ended."""
    if job and (job.unfinished or not folder.result.exists()):
        status, done, error = job.status, job.done, job.error
    elif folder.result.exists():
        status, done, error = "succeeded", 100, None
    else:
        status, done, error = "failed", 0, describe(INTERRUPTED)
    standing = {"status": status, "progress": {"done": done, "total": 100}, "error": error}
    return {"id": folder.id, **store.read_request(folder), **standing}
