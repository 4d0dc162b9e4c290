"""The job that asks why a recorded game was lost."""

from collections.abc import Callable
from pathlib import Path

from rollouts import recording
from rollouts.schema import Rollout
from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.terms import episode_id
from training.policies.names import NamedPolicy, PolicyRow
from training.runs.explaining import check_can_explain, checkpoint_of, explain
from training.runs.kinds.comparison import ComparisonFolder
from training.runs.kinds.job import CheckpointJob, CheckpointRequest
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch
from training.runs.phase.description import read_run


class ExplanationJob(CheckpointJob):
    topic = "explanation"

    @classmethod
    def ask(cls, folder: PhaseFolder, game: Rollout, dispatch: Dispatch) -> "ExplanationJob":
        check_can_explain(game)
        meta, run_id = game["meta"], read_run(folder).run_id
        name = f"{meta.get('kind')}-{meta['rollout_id']}-{meta['seed']}"
        return cls._ask(
            run_id,
            name,
            game,
            lambda job: job.prepare(folder, run_id, checkpoint_of(folder, game), name),
            dispatch,
        )

    @classmethod
    def ask_of_comparison(
        cls, folder: ComparisonFolder, policy: int, number: int, dispatch: Dispatch
    ) -> "ExplanationJob":
        check_can_explain(game := folder.read_game(policy, number))
        named, name = folder.player(policy), f"{policy}/{number}"

        def prepare(job: ExplanationJob) -> None:
            if named.file:
                job.keep_weights(named.file)
            request = CheckpointRequest(
                stage_id=game["meta"]["size"],
                phase=game["meta"]["phase"],
                run_id=folder.id,
                checkpoint_id=episode_id(named.known.episode or 0),
                checkpoint_path=named.name,
                game=name,
                player=named.known,
            )
            records.write(job.folder.run, request, durable=False)

        return cls._ask(folder.id, name, game, prepare, dispatch)

    @classmethod
    def _ask(
        cls,
        run_id: str,
        name: str,
        game: Rollout,
        prepare: Callable[["ExplanationJob"], None],
        dispatch: Dispatch,
    ) -> "ExplanationJob":
        """Queue a job for the game, or return the one that has it in hand or has answered."""

        def earlier() -> ExplanationJob | None:
            same = (job for job, it in cls.with_requests() if (it.run_id, it.game) == (run_id, name))
            states = ((job, job.state()) for job in same)
            return next(
                (job for job, state in states if not state.error and state.status != "stopping"), None
            )

        def with_the_game(job: ExplanationJob) -> None:
            prepare(job)
            recording.write_rollout(job.game, game | {"steps": []}, durable=False)

        return cls.submit(with_the_game, dispatch, earlier)

    @property
    def game(self) -> Path:
        return self.folder.root / "game.json"

    def play(self, monitor: RunMonitor) -> None:
        request = self.request()
        known = request.player or PolicyRow(
            name=f"{request.folder.name}/{request.checkpoint_id}",
            kind="checkpoint",
            episode=int(request.checkpoint_id),
        )
        found = explain(
            recording.read_rollout(self.game), NamedPolicy.kept_at(self.weights(), known), monitor
        )
        records.write(self.result, found, durable=False)
