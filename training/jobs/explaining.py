"""The job that asks why a recorded game was lost. Asking imports nothing heavy; answering does."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np
import orjson

from rollouts import recording
from rollouts.game.terms import ACTIONS, PlayedGame, Rewards, Rules
from rollouts.models import Rollout
from stages.errors import MissingData, SnakeLabError, StateConflict
from stages.models import Checkpoint
from stages.models.base import phase_folder
from stages.storage import files
from stages.storage.files import Document
from training.jobs import records
from training.jobs.records import Job
from training.jobs.requests import new_job
from training.monitoring import Monitor
from training.runs.description import read_run

if TYPE_CHECKING:
    from training.algorithms.rl_loop.attribution import Attribution

KIND = "explanation"
DEATHS = ("wall", "body", "starved")
REPLAYABLE: files.Shape = {"seed": int, "max_steps": int, "rewards": dict}


def request_explanation(rollout: Rollout, dispatch: Callable[[str], None]) -> Job:
    """Queue a job for the game, or return the one that has it in hand or has answered."""
    document, folder = _lost_game(rollout), phase_folder(rollout.stage_id, rollout.phase)
    topic = f"{rollout.key}-{document['meta']['seed']}"
    with records.jobs_lock():
        run_id = read_run(folder).run_id
        for job in records.current_jobs():
            if (job.kind, job.run_id, job.topic) == (KIND, run_id, topic) and job.status != "failed":
                return job
        job = new_job(folder, run_id, _player_of(rollout), kind=KIND, topic=topic)
    try:
        files.write_bytes(job.input, orjson.dumps(document | {"steps": []}), durable=False)
        dispatch(job.job_id)
    except SnakeLabError as error:
        records.finish(job, error)
        raise
    return job


def _lost_game(rollout: Rollout) -> Document:
    document = rollout.document()
    if document["summary"].get("end_reason") not in DEATHS:
        raise StateConflict("not_lost", f"Rollout {rollout.rollout_id} did not end in a death.")
    if document.get("trace") is None or files.shape_fault(document["meta"], REPLAYABLE):
        raise _not_replayable(rollout.rollout_id)
    return document


def _not_replayable(rollout_id: str) -> StateConflict:
    message = f"Rollout {rollout_id} cannot be played again from its seed and its trace."
    return StateConflict("not_replayable", message)


def _player_of(rollout: Rollout) -> Checkpoint:
    """The checkpoint that played the game, or the phase's best if that has been trimmed."""
    kept = [row for row in Checkpoint.objects.of(rollout.stage_id, rollout.phase) if row.available]
    if not kept:
        raise MissingData("no_checkpoint", f"{rollout} has no checkpoint left to play on with.")
    return next((row for row in kept if row.id == rollout.checkpoint_id), kept[0])


def find_explanation(job_id: str) -> tuple[Job, Document | None]:
    job = records.find_job(job_id)
    if job.kind != KIND:
        raise MissingData("unknown_job", f"Job {job_id} explains no game.")
    return job, files.read_json(job.result, {"steps_tried": int}) if job.status == "succeeded" else None


def explain(job: Job, monitor: Monitor) -> None:
    from training import load_policy
    from training.algorithms.rl_loop.attribution import Explainer

    document = recording.read_rollout(job.input)
    meta, actions = document["meta"], np.array([ACTIONS.index(move) for move in document["trace"]["actions"]])
    explainer = Explainer(load_policy(job.weights), _checked_rules(document, actions), monitor)
    found = explainer.explain(meta["seed"], actions)
    result = {
        "checkpoint_id": job.checkpoint_id,
        "own_checkpoint": int(job.checkpoint_id) == meta.get("episode"),
        "steps_tried": len(found.attributions),
        "sample_size": explainer.settings.attribution.sample_size,
    }
    if found.decisive and found.trial:
        game, same_seed = explainer.alternative(meta["seed"], actions, found.decisive, found.trial)
        result |= {"decisive": _lettered(found.decisive), "same_seed": same_seed}
        result |= {"alternative": _as_rollout(job, game, meta)}
    files.write_json(job.result, result, durable=False)


def _checked_rules(document: Document, actions: np.ndarray) -> Rules:
    """People can edit these files, and compiled code checks nothing: so play the game again first."""
    from rollouts.game.boards import Boards
    from rollouts.game.env import rules_from

    meta = document["meta"]
    rewards = {name: meta["rewards"][name] for name in Rewards._fields if name in meta["rewards"]}
    rules = rules_from(meta["size"], meta["max_steps"], meta.get("starving", True), rewards)
    boards = Boards.new(rules, [meta["seed"]])
    for action in actions:
        boards.step([action])
    ended = (bool(boards.finished[0]), boards.games["steps"][0], boards.games["length"][0])
    if ended != (True, len(actions), document["summary"]["length_max"]):
        raise _not_replayable(meta["rollout_id"])
    return rules


def _lettered(found: "Attribution") -> Document:
    return asdict(found) | {"action": ACTIONS[found.action], "alternative": ACTIONS[found.alternative]}


def _as_rollout(job: Job, game: PlayedGame, meta: Document) -> Document:
    occasion = recording.Occasion(job.folder, "manual", int(job.checkpoint_id), job.created_at_ms)
    document = recording.record(game, occasion, 1, with_steps=False)
    document["meta"] |= {"kind": "alternative", "rollout_id": meta["rollout_id"]}
    return document
