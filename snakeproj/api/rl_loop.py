"""The runs of the RL Loop."""

import difflib
from typing import get_args

import gymnasium
from gymnasium.envs.registration import parse_env_id
from pydantic import Field
from rest_framework import serializers

from snakeproj.api.framework.routing import Parameters, api
from snakeproj.celery import queue
from stages.errors import BadParameter, MissingData
from stages.formats.rl_loop import LoopFolder, LoopMetrics, LoopPlan, LoopStats, Question, QuestionType
from stages.storage import lines, records
from stages.storage.records import Fields
from stages.terms import MAX_SEED
from training.policies.names import find_policy
from training.runs.kinds import rl_loop
from training.runs.lifecycle import control
from training.runs.lifecycle.runtime import Activity
from training.settings.rl_loop import parse_config

MOST_EVALS, LINES_READ, QUESTIONS_SHOWN = 400, 400, 4


class LoopRun(Fields):
    run: int
    status: rl_loop.LoopStatus
    activity: Activity | None
    last_error: str | None
    lost_episodes: int = Field(description="Those after the last save, which a failure lost.")
    policy: str | None = Field(default=None, description="What it started from.")
    env: str | None = None
    seed: int | None = None
    max_episodes: int | None = None
    created_at_ms: int | None = None
    stats: LoopStats | None = Field(description="Null until the first eval.")


class LoopDetail(LoopRun):
    metrics: list[LoopMetrics] = Field(description="The whole run's evals, thinned to 400, oldest first.")
    questions: list[Question] = Field(description="The newest four of each type, newest first.")


def _summary(folder: LoopFolder) -> LoopRun:
    run = rl_loop.LoopRun(folder)
    found, stats = control.probe(run), folder.read_stats()
    if stats and found.status == "crashed":  # until a repair, the files still count the lost episodes
        stats = stats.replace(episodes=stats.episodes - found.lost_episodes)
    shown = LoopRun(
        run=folder.number,
        status=rl_loop.loop_status(found, stats),
        activity=found.activity,
        last_error=found.message,
        lost_episodes=found.lost_episodes,
        stats=stats,
    )
    try:
        plan = records.read_polled(folder.run, LoopPlan)
    except MissingData as error:  # one damaged run must not take the list down
        return shown.replace(status="failed", last_error=error.message)
    most = plan.settings.get("training.max_episodes")
    asked = plan.model_dump(include={"policy", "env", "seed", "created_at_ms"})
    return shown.replace(**asked, max_episodes=most if isinstance(most, int) else None)


def _thinned_evals(folder: LoopFolder) -> list[LoopMetrics]:
    written = [line for _, line in lines.backwards(folder.journal("metrics"))][::-1]
    return list(filter(None, (lines.parse(line, LoopMetrics) for line in lines.thinned(written, MOST_EVALS))))


@api.get("evolve")
def list_evolve_runs() -> list[LoopRun]:
    """The runs of the RL Loop, newest first."""
    return [_summary(folder) for folder in LoopFolder.every()]


@api.get("evolve/<int:run>")
def get_evolve_run(run: int) -> LoopDetail:
    """One run, with its curves and its latest questions."""
    folder = LoopFolder.find(run)
    summary, metrics = _summary(folder), _thinned_evals(folder)
    recent = lines.tail(folder.journal("questions"), Question, LINES_READ)[::-1]
    if summary.stats and summary.status in ("crashed", "failed"):
        last = summary.stats.episodes
        metrics = [it for it in metrics if it.episode <= last]
        recent = [it for it in recent if it.episode <= last]
    of_type = ([one.id for one in recent if one.type == kind] for kind in get_args(QuestionType))
    shown = {name for names in of_type for name in names[:QUESTIONS_SHOWN]}
    return LoopDetail(**vars(summary), metrics=metrics, questions=[one for one in recent if one.id in shown])


class LoopStartSerializer(Parameters):
    policy = serializers.CharField(
        required=False, max_length=200, help_text="A name, such as `10/ppo/best`; never a path."
    )
    env = serializers.CharField(
        required=False, max_length=100, help_text="Or else a registered Gymnasium id."
    )
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    config = serializers.CharField(
        required=False, trim_whitespace=False, help_text="YAML with an `rl_loop` section."
    )


@api.post("evolve", LoopStartSerializer)
def start_evolve_run(
    seed: int, policy: str | None = None, env: str | None = None, config: str = ""
) -> LoopDetail:
    """Start a run on the training worker. A request may not name a file to read, or a module to import."""
    if (policy is None) == (env is None):
        raise BadParameter("bad_parameter", "Give either `policy` or `env`.")
    names = {parse_env_id(known)[1] for known in gymnasium.registry}
    if env is not None and env not in {*names, *gymnasium.registry}:
        by_case = {name.lower(): name for name in names}
        close = difflib.get_close_matches(env.lower(), by_case, n=1, cutoff=0.7)
        hint = f" Did you mean {by_case[close[0]]}?" if close else ""
        raise BadParameter("unsuitable_environment", f"Gymnasium has no environment {env!r}.{hint}")
    if policy is not None:
        find_policy(policy)
    launch = rl_loop.LoopRun.start(policy, env, seed, parse_config(config, "config"))
    queue(launch)
    return get_evolve_run(launch.run.folder.number)


@api.post("evolve/<int:run>/stop")
def stop_evolve_run(run: int) -> LoopDetail:
    """Save the run and pause it. Sent again while it is stopping, it skips the last comparison."""
    rl_loop.LoopRun(LoopFolder.find(run)).stop()
    return get_evolve_run(run)


@api.post("evolve/<int:run>/resume")
def resume_evolve_run(run: int) -> LoopDetail:
    """Go on from the run's last save, with the seed and settings that it began with."""
    queue(rl_loop.LoopRun(LoopFolder.find(run)).resume())
    return get_evolve_run(run)


@api.post("evolve/<int:run>/remove")
def remove_evolve_run(run: int) -> list[LoopRun]:
    """Delete a run that is not running, with its policies, and list those that remain."""
    rl_loop.LoopRun(LoopFolder.find(run)).remove()
    return list_evolve_runs()
