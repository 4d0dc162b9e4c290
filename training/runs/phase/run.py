"""A phase as a kind of run. Nothing here needs torch until it is put to work."""

from stages.formats.phase import PhaseFolder
from stages.storage import files, records
from stages.storage.headers import read_whole
from stages.storage.locks import state_lock
from training.policies.names import NamedPolicy
from training.runs.lifecycle import control, slot
from training.runs.lifecycle.monitor import RunMonitor, RunProgress
from training.runs.lifecycle.run import Launch, Run
from training.runs.lifecycle.runtime import Runtime
from training.runs.phase import teacher_help, tidying
from training.runs.phase.description import read_run
from training.runs.phase.planning import Plan
from training.settings.plugged import algorithm_label


class PhaseRun(Run[PhaseFolder, RunProgress]):
    patient = True

    def begin(self, plan: Plan, recipe_reason: str | None = None) -> Launch[RunProgress]:
        """What it starts from and learns from is copied in, since that may change meanwhile."""
        weights = read_whole(plan.parent_file) if plan.parent_file else None
        teacher, lessons = plan.teacher.copy() if plan.teacher else (None, b"")
        run = plan.run.replace(
            teacher=teacher,
            demos_sha256=plan.demos and plan.demos.digest,
            algorithm=algorithm_label(plan.run.settings, plan.run.phase),
            teacher_help=teacher_help.of_start(plan.run, plan.parent_file),
        )
        with slot.kept_idle() if self.needs_slot else state_lock():
            self.folder.clear()
            if weights:
                files.write_bytes(self.folder.parent_weights, weights)
            if teacher and (copy := NamedPolicy.kept_at(self.folder.teacher, teacher).file):
                files.write_bytes(copy, lessons)
            if plan.demos:
                files.write_bytes(self.folder.demos, records.encode(records.versioned(plan.demos)))
            records.write(self.folder.run, run)
            known = Runtime(recipe=plan.run.recipe, recipe_reason=recipe_reason)
            launch = control.claim(self, known, is_new=True)
            self.folder.note_event("stage_start")
        return launch

    def resume(self, *, completing: bool = False) -> Launch[RunProgress]:
        run, last = read_run(self.folder), self.read_runtime()
        known = Runtime(
            recipe=run.recipe,
            device=run.device,
            round_seconds=last.round_seconds,
            estimate=last.estimate,
            completing=completing,
        )
        launch = control.claim(self, known)
        self.folder.note_event("stage_resume")
        return launch

    def work(self, monitor: RunMonitor) -> RunProgress:
        # Only now, with the slot held and the heart beating: importing torch takes seconds.
        from training.runs.phase.rounds import train_phase

        train_phase(self.folder, monitor)
        return monitor.progress

    def unsaved_episodes(self) -> int:
        return tidying.unsaved_episodes(self.folder)

    def tidy(self) -> None:
        tidying.tidy(self.folder)

    def discard(self) -> None:
        self.forget_runtime()
        self.folder.clear()
