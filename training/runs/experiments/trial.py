"""One phase of a trial as a run: it trains, is scored if it is the trial's last, and is then slimmed."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from rollouts import recording
from rollouts.game.seeds import RANGE_BITS
from rollouts.stored import evals, sets, teacher_batches
from rollouts.stored.demos import Demonstrations
from stages.errors import MissingData
from stages.formats import checkpoints
from stages.formats.experiments import ExperimentFolder, PhaseEnd, Trial, TrialPhase
from stages.storage import records
from stages.storage.headers import plain_values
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
    learned_games: int = Field(default=0, description="How many seeds its scores had to keep clear of.")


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


def learned_seeds(folder: ExperimentFolder) -> set[int]:
    """Those of any trial's demonstrations, parent or teacher. All skip them, and so play the same games."""
    experiment, seeds = folder.read(), set[int]()
    for number in range(len(experiment.demos)):
        demos = records.read_if_sound(folder.demos(number), Demonstrations)
        seeds.update(game["meta"]["seed"] for game in (demos.games if demos else ()))
    for number in range(len(experiment.parents)):
        with suppress(MissingData):  # it is no checkpoint, or else its own trials fail
            seeds.update(plain_values(folder.parent_weights(number)).get("learned_seeds", ()))
    return {seed for seed in seeds if seed >> RANGE_BITS}


def drop_unpaired_scores(folder: ExperimentFolder) -> None:
    """A value that is added may bring more seeds to skip. The earlier trials are then scored again."""
    learned_games = len(learned_seeds(folder))
    for phase in folder.phases_on_disk():
        result = read_result(phase)
        if result and result.best and result.learned_games != learned_games:
            records.write(phase.result, result.replace(best=None, last=None))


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
                learned = learned_seeds(self.folder.experiment)
                best = self._score("best", learned, monitor)
                is_last = checkpoints.find(self.folder, "latest").episode == best.episode
                last = best if is_last else self._score("latest", learned, monitor)
                records.write(
                    self.folder.result, result.replace(best=best, last=last, learned_games=len(learned))
                )
        return monitor.progress

    def _is_trained(self) -> bool:
        """Even if its result is lost, a checkpoint that has been slimmed shows that training had ended."""
        from training.policies.checkpoints import read_checkpoint

        with suppress(MissingData):
            newest = checkpoints.find(self.folder, "latest").file()
            return self.folder.status() == "completed" or "metrics_line" not in read_checkpoint(newest)
        return False

    def _score(self, which: str, learned: set[int], monitor: RunMonitor) -> Scored:
        from training.evaluation.scoring import play_unseen_games, report
        from training.policies.network_policy import NetworkPolicy

        entry = checkpoints.find(self.folder, which)
        policy = NetworkPolicy.read(entry.file())
        policy.learned_seeds |= learned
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
