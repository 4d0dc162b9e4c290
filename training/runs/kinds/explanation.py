"""The job that asks why a recorded game was lost. Asking imports nothing heavy; answering does."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rollouts import recording
from rollouts.game.terms import ACTIONS, Move, Rewards, Rules
from rollouts.schema import Rollout
from stages.errors import MissingData, StateConflict
from stages.formats import checkpoints
from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.storage.headers import is_readable
from stages.storage.records import Maybe, Record
from stages.terms import now_ms
from training import load_policy
from training.runs.kinds.job import CheckpointJob
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch
from training.runs.phase.description import read_run

DEATHS = ("wall", "body", "starved")


class Attribution(Record):
    step: int = Field(description="From 0.")
    action: Move
    alternative: Move
    contribution: float = Field(description="From -1 to 1.")
    confidence: float = Field(description="From 0 to 1.")
    cause: str = Field(description="A stable key: wall, body, trap, circling or worse.")
    reason: str = Field(description="One sentence in English.")
    features: dict[str, float]


class Explanation(Record):
    checkpoint_id: str = Field(description="The policy that played the continuations.")
    own_checkpoint: bool = Field(description="False if the game's own has been trimmed.")
    steps_tried: int
    sample_size: int
    decisive: Maybe[Attribution] = Field(default=None, description="Left out if no one move would save it.")
    alternative: Maybe[Rollout] = Field(default=None, description="The whole game with the other move.")
    same_seed: Maybe[bool] = Field(default=None, description="False if its later foods were drawn anew.")


class ExplanationJob(CheckpointJob):
    topic = "explanation"

    @classmethod
    def ask(cls, folder: PhaseFolder, game: Rollout, dispatch: Dispatch) -> "ExplanationJob":
        """Queue a job for the game, or return the one that has it in hand or has answered."""
        meta = game["meta"]
        if game["summary"].get("end_reason") not in DEATHS:
            raise StateConflict("not_lost", f"Rollout {meta['rollout_id']} did not end in a death.")
        stated = tuple(type(meta.get(name)) for name in ("seed", "max_steps", "rewards"))
        if game.get("trace") is None or stated != (int, int, dict):
            raise _not_replayable(game)
        run_id, name = read_run(folder).run_id, f"{meta.get('kind')}-{meta['rollout_id']}-{meta['seed']}"

        def earlier() -> ExplanationJob | None:
            same = (job for job, it in cls.with_requests() if (it.run_id, it.game) == (run_id, name))
            return next((job for job in same if job.state().error is None), None)

        def prepare(job: ExplanationJob) -> None:
            kept = [entry for entry in checkpoints.visible(folder).entries if is_readable(entry.location)]
            if not kept:
                raise MissingData("no_checkpoint", f"{folder} has no checkpoint left to play on with.")
            # The checkpoint that played the game, or the phase's best if that has been trimmed.
            job.prepare(folder, run_id, max(kept, key=lambda one: one.episode == meta.get("episode")), name)
            recording.write_rollout(job.game, game | {"steps": []}, durable=False)

        return cls.submit(prepare, dispatch, earlier)

    @property
    def game(self) -> Path:
        return self.folder.root / "game.json"

    def play(self, monitor: RunMonitor) -> None:
        from training.algorithms.rl_loop.attribution import Explainer

        game, request = recording.read_rollout(self.game), self.request()
        meta, actions = game["meta"], np.array([ACTIONS.index(move) for move in game["trace"]["actions"]])
        explainer = Explainer(load_policy(self.weights()), _checked_rules(game, actions), monitor)
        found, episode = explainer.explain(meta["seed"], actions), int(request.checkpoint_id)
        result = Explanation(
            checkpoint_id=request.checkpoint_id,
            own_checkpoint=episode == meta.get("episode"),
            steps_tried=len(found.attributions),
            sample_size=explainer.settings.attribution.sample_size,
        )
        if (move := found.decisive) and found.trial:
            played, same_seed = explainer.alternative(meta["seed"], actions, move, found.trial)
            metadata = recording.Metadata(request.phase, "alternative", episode, now_ms())
            other = recording.record(played, metadata, 1, with_steps=False)
            other["meta"]["rollout_id"] = meta["rollout_id"]
            decisive = Attribution.combining(
                move, action=ACTIONS[move.action], alternative=ACTIONS[move.alternative]
            )
            result = result.replace(decisive=decisive, alternative=other, same_seed=same_seed)
        records.write(self.result, result, durable=False)


def _not_replayable(game: Rollout) -> StateConflict:
    message = f"Rollout {game['meta']['rollout_id']} cannot be played again from its seed and its trace."
    return StateConflict("not_replayable", message)


def _checked_rules(game: Rollout, actions: NDArray[np.int64]) -> Rules:
    """People can edit these files, and compiled code checks nothing: so play the game again first."""
    from rollouts.game.boards import Boards
    from rollouts.game.env import rules_from

    meta = game["meta"]
    rewards = {name: amount for name, amount in meta["rewards"].items() if name in Rewards._fields}
    rules = rules_from(meta["size"], meta["max_steps"], meta.get("starving", True), rewards)
    boards = Boards.new(rules, [meta["seed"]])
    for action in actions:
        boards.step([action])
    ended = (bool(boards.finished[0]), boards.games["steps"][0], boards.games["length"][0])
    if ended != (True, len(actions), game["summary"]["length_max"]):
        raise _not_replayable(game)
    return rules
