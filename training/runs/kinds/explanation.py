"""The job that asks why a recorded game was lost."""

from pathlib import Path
from typing import cast

from rollouts.schema import Rollout
from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.storage.records import JsonObject
from stages.terms import episode_id
from training.runs.explaining import check_can_explain, checkpoint_of, explain
from training.runs.kinds.comparison import ComparisonFolder
from training.runs.kinds.job import CheckpointJob, CheckpointRequest
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch


class ExplanationRequest(CheckpointRequest):
    rollout: JsonObject


class ExplanationJob(CheckpointJob):
    topic = "explanation"

    @classmethod
    def ask(cls, folder: PhaseFolder, game: Rollout, dispatch: Dispatch) -> "ExplanationJob":
        check_can_explain(game)
        meta, checkpoint = game["meta"], checkpoint_of(folder, game)
        name = f"{meta.get('kind')}-{meta['rollout_id']}-{meta['seed']}"
        request = CheckpointRequest.of(folder, checkpoint, f"{folder.name}/{checkpoint.id}", name)
        return cls._ask(request, checkpoint.file(), game, dispatch)

    @classmethod
    def ask_of_comparison(
        cls, folder: ComparisonFolder, policy: int, number: int, dispatch: Dispatch
    ) -> "ExplanationJob":
        game = folder.read_game(policy, number)
        check_can_explain(game)
        named = folder.player(policy)
        request = CheckpointRequest(
            stage_id=game["meta"]["size"],
            phase=game["meta"]["phase"],
            run_id=folder.id,
            checkpoint_id=episode_id(named.known.episode or 0),
            game=f"{policy}/{number}",
            player=named.known,
        )
        return cls._ask(request, named.file, game, dispatch)

    @classmethod
    def _ask(
        cls, request: CheckpointRequest, weights: Path | None, game: Rollout, dispatch: Dispatch
    ) -> "ExplanationJob":
        """Queue a job for the game, or return the one that has it in hand or has answered."""

        def earlier() -> ExplanationJob | None:
            for job, asked in cls.with_requests():
                if (asked.run_id, asked.game) == (request.run_id, request.game):
                    state = job.state()
                    if not state.error and state.status != "stopping":
                        return job
            return None

        job_request = ExplanationRequest.combining(request, rollout=game | {"steps": []})
        return cls.submit(job_request, [weights], dispatch, earlier)

    def play(self, monitor: RunMonitor) -> None:
        request = records.read(self.folder.run, ExplanationRequest)
        found = explain(cast(Rollout, request.rollout), self.kept_policy(request.player), monitor)
        records.write(self.result, found, durable=False)
