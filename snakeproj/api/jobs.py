"""What holds for a job of any kind."""

from snakeproj.api.checkpoints import JobState
from snakeproj.api.framework.routing import api
from stages.errors import MissingData
from training.runs.kinds import RUN_KINDS
from training.runs.kinds.job import Job


@api.post("jobs/<str:job_id>/cancel")
def cancel_job(job_id: str) -> JobState:
    """The job then fails with `job_cancelled`. One that has ended stays as it is."""
    found = (kind.find(job_id) for kind in RUN_KINDS.values() if issubclass(kind, Job))
    job = next(filter(None, found), None)
    if job is None:
        raise MissingData("unknown_job", f"There is no job {job_id!r}.")
    job.cancel()
    return JobState.of(job.state())
