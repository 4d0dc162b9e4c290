"""One phase of a trial as a run: it trains, is scored if it is the trial's last, and is then slimmed."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from rollouts import recording
from rollouts.stored import evals, sets, teacher_batches
from stages.errors import MissingData
from stages.formats import checkpoints
from stages.formats.experiments import ExperimentFolder, PhaseEnd, Trial, TrialPhase
from stages.storage import records
from stages.storage.records import Maybe, Record
from training.monitoring import Stopped
from training.runs.lifecycle.monitor import RunMonitor, RunProgress
from training.runs.lifecycle.runtime import Error
from training.runs.phase.run import PhaseRun
from training.scores import EVAL_ROLLOUTS, Score

TrialStatus = Literal["pending", "running", "paused", "completed", "failed", "pruned"]
ENDED = ("completed", "failed", "pruned")


class Scored(Record):
    episode: int
    score: Score
    held_out_agreement: Maybe[float] = None


class PhaseResult(PhaseEnd):
    error: Error | None = None
    best: Scored | None = Field(default=None, description="Only a trial's last phase is scored.")
    last: Scored | None = None


def read_result(folder: TrialPhase) -> PhaseResult | None:
    return records.read_cached(folder.result, PhaseResult)


def trial_status(folder: ExperimentFolder, trial: Trial) -> TrialStatus:
    if trial.pruned_at is not None:
        return "pruned"
    for phase in folder.phases_of(trial):
        if (result := read_result(phase)) is None:
            status, is_own = phase.status(), phase.trial.endswith(f"/{trial.id}")
            return "pending" if status == "not_started" or not is_own else _unfinished(phase)
        if result.error:
            return "failed"
    return "completed" if result and result.best else _unfinished(phase)


def _unfinished(phase: TrialPhase) -> TrialStatus:
    return "running" if phase.is_working() else "paused"


def has_ended(folder: ExperimentFolder, trial: Trial) -> bool:
    return trial_status(folder, trial) in ENDED


@dataclass(frozen=True)
class TrialRun(PhaseRun):
    """Its experiment holds the training slot for it."""

    folder: TrialPhase
    games: int = 0  # that score it
    games_seed: int = 0

    needs_slot = False

    def work(self, monitor: RunMonitor) -> RunProgress:
        if not self._is_trained():
            super().work(monitor)
            if monitor.progress.ending == "stop":
                return monitor.progress
        result = PhaseResult(status="completed")
        records.write(self.folder.result, result)
        self._slim()
        if self.games:
            with suppress(Stopped):
                best = self._score("best", monitor)
                is_last = checkpoints.find(self.folder, "latest").episode == best.episode
                last = best if is_last else self._score("latest", monitor)
                records.write(self.folder.result, result.replace(best=best, last=last))
        return monitor.progress

    def _is_trained(self) -> bool:
        """Even if its result is lost, a checkpoint that has been slimmed shows that training had ended."""
        from training.policies.checkpoints import read_checkpoint

        with suppress(MissingData):
            newest = checkpoints.find(self.folder, "latest").file()
            return self.folder.status() == "completed" or "metrics_line" not in read_checkpoint(newest)
        return False

    def _score(self, which: str, monitor: RunMonitor) -> Scored:
        from training.evaluation.scoring import play_unseen_games, report
        from training.policies.network_policy import NetworkPolicy

        entry = checkpoints.find(self.folder, which)
        policy = NetworkPolicy.read(entry.file())
        outcomes = play_unseen_games(policy, self.folder.size, self.games, self.games_seed, monitor)
        return Scored(
            episode=entry.episode, score=report(outcomes), held_out_agreement=entry.held_out_agreement
        )

    def _slim(self) -> None:
        """Keep the best and last weights, and their games as traces. Only a resume needed the rest."""
        from training.policies.checkpoints import read_checkpoint, save_tensors, without_resume_state

        folder, index = self.folder, checkpoints.mend_index(self.folder)
        checkpoints.write_index(folder, index := index.holding(index.best, index.latest[:1]))
        checkpoints.sweep(folder, index)
        for entry in index.entries:
            save_tensors(entry.location, without_resume_state(read_checkpoint(entry.location)))
        games = evals.read_index(folder)
        evals.write_index(folder, games := games.holding(games.best, games.latest[:EVAL_ROLLOUTS]))
        sets.sweep(folder, folder.evals, games)
        for game in games.entries:
            with suppress(MissingData):
                recording.write_rollout(game.location, game.read() | {"steps": []})
        teacher_batches.clear(folder)
