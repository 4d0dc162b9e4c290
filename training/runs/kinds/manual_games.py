"""The job that plays a checkpoint's manual rollouts."""

from contextlib import suppress

from rollouts.stored import manual
from rollouts.stored.manual import MANUAL_ROLLOUTS
from stages.errors import BadParameter, MissingData, SnakeLabError, StateConflict
from stages.formats import checkpoints
from stages.formats.checkpoints import CheckpointEntry
from stages.formats.phase import PhaseFolder
from stages.storage.headers import is_readable
from training.runs.kinds.job import CheckpointJob, CheckpointRequest
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch
from training.runs.lifecycle.runtime import Runtime
from training.runs.phase.description import read_run


class ManualGamesJob(CheckpointJob):
    topic = "manual"

    @classmethod
    def active(cls) -> dict[tuple[str | None, str], "ManualGamesJob"]:
        """The unfinished jobs, by run id and checkpoint id."""
        return {(it.run_id, it.checkpoint_id): job for job, it in cls.with_requests() if job.state().is_live}

    @classmethod
    def ask(cls, folder: PhaseFolder, checkpoint: CheckpointEntry, dispatch: Dispatch) -> "ManualGamesJob":
        """Queue a job for the checkpoint, or return the one that it already has."""
        try:
            request, weights = CheckpointRequest.of(folder, checkpoint, checkpoint.path), checkpoint.file()
        except SnakeLabError:
            _note_outcome(folder, checkpoint.id, ok=False)
            raise
        return cls.submit(
            request, [weights], dispatch, lambda: cls.active().get((request.run_id, checkpoint.id))
        )

    def play(self, monitor: RunMonitor) -> None:
        from training.evaluation.scoring import manual_seeds, play_games

        request = self.request()
        folder, checkpoint_id = request.folder, request.checkpoint_id
        if folder.run_id() != request.run_id:
            raise StateConflict("phase_was_reset", f"{folder} was reset before the games were played.")
        settings, generation = read_run(folder).settings, manual.next_generation(folder, checkpoint_id)
        rules = settings.snake.rules(folder.size, settings.of(folder.phase).eval_max_steps)
        policy, episode = self.kept_policy(request.player).load(), int(checkpoint_id)
        seeds = manual_seeds(
            folder.size, folder.phase, episode, MANUAL_ROLLOUTS, generation, policy.learned_seeds
        )
        played = play_games(policy, rules, seeds, record=len(seeds), monitor=monitor)
        manual.store_set(folder, request.run_id, checkpoint_id, played.recorded, generation)

    def mark_ended(self, runtime: Runtime) -> None:
        super().mark_ended(runtime)
        with suppress(MissingData):
            request = self.request()
            _note_outcome(request.folder, request.checkpoint_id, ok=runtime.error is None)


def _note_outcome(folder: PhaseFolder, checkpoint_id: str, ok: bool) -> None:
    folder.note_event("rollout_generate_manual", checkpoint_id=checkpoint_id, count=MANUAL_ROLLOUTS, ok=ok)


def only_checkpoint(checkpoint_id: str, folders: list[PhaseFolder]) -> tuple[PhaseFolder, CheckpointEntry]:
    """The one checkpoint of these phases that has the id. Of the best's two copies, a sound one."""
    copies = {
        it: [one for one in checkpoints.visible(it).entries if one.id == checkpoint_id] for it in folders
    }
    found = [folder for folder in folders if copies[folder]]
    if not found:
        raise MissingData("no_checkpoint", f"There is no checkpoint {checkpoint_id!r}.")
    if len(found) > 1:
        message = f"Checkpoint {checkpoint_id} is in {', '.join(map(str, found))}: give stage_id and phase."
        raise BadParameter("ambiguous_checkpoint", message)
    return found[0], max(copies[found[0]], key=lambda entry: is_readable(entry.location))
