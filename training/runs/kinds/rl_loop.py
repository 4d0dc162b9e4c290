"""The RL Loop as a kind of run. Nothing here needs torch until it is put to work."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from stages.errors import BadParameter, SnakeLabError, StateConflict, WriteFailed
from stages.formats.rl_loop import LoopFolder, LoopPlan, LoopStats
from stages.storage import files, lines, records
from stages.storage.locks import state_lock
from stages.storage.migrations import LOOP_REVISION
from stages.storage.paths import relative
from stages.storage.records import JsonObject
from stages.terms import now_ms
from training.monitoring import Activity, Stopped
from training.policies.names import find_policy
from training.runs.lifecycle import control, slot
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Launch, Run
from training.runs.lifecycle.runtime import Runtime
from training.settings.rl_loop import LOOP_SETTINGS, LoopSettings, check_enabled, unflatten

if TYPE_CHECKING:
    from training.algorithms.rl_loop.trainer import AgentTrainer

log = logging.getLogger(__name__)

LoopStatus = Literal["queued", "running", "stopping", "paused", "finished", "failed", "crashed"]


class LoopRun(Run[LoopFolder, JsonObject]):
    folder_kind = LoopFolder

    @classmethod
    def start(
        cls, policy: str | None, env: str | None, seed: int, settings: LoopSettings
    ) -> Launch[JsonObject]:
        """Make the run's folder, with a copy of its checkpoint, and claim the slot for it."""
        check_enabled(settings)
        flat = LOOP_SETTINGS.flatten(settings)
        plan = LoopPlan(
            policy=policy, env=env, seed=seed, settings=flat, created_at_ms=now_ms(), revision=LOOP_REVISION
        )
        checkpoint = None if policy is None else find_policy(policy, or_file=True).weights()
        with slot.kept_idle():
            run = cls(LoopFolder.new())
            try:
                if checkpoint:
                    files.write_bytes(run.folder.policy("start"), files.read_bytes(checkpoint))
                records.write(run.folder.run, plan)
                return control.claim(run, is_new=True)
            except SnakeLabError:
                run.discard()
                raise

    def resume(self) -> Launch[JsonObject]:
        with slot.kept_idle():
            self.folder.check_none_newer()
            plan, _ = self.read_plan()
            if loop_status(control.probe(self), self.folder.read_stats()) == "finished":
                advice = "" if plan.env else f" To go further, start a new run from {self.folder.name}/best."
                raise StateConflict("run_finished", f"{self.folder} has finished.{advice}")
            return control.claim(self)

    def stop(self) -> None:
        """Asked again, it skips its last comparison with the best."""
        with state_lock():
            if not (found := control.probe(self)).is_live:
                raise StateConflict("not_running", f"{self.folder} is not running.")
            control.stop(self, at_once=found.status == "stopping")

    def remove(self) -> None:
        control.remove(self)

    def read_plan(self) -> tuple[LoopPlan, LoopSettings]:
        plan = records.read(self.folder.run, LoopPlan)
        try:
            return plan, unflatten(plan.settings, relative(self.folder.run))
        except BadParameter as error:
            raise files.damaged(self.folder.run, "its settings are not those of this release") from error

    def open_trainer(self) -> "AgentTrainer":
        """As it was last saved."""
        from training.algorithms.rl_loop.trainer import AgentTrainer

        plan, settings = self.read_plan()
        start: Path | None = None if plan.policy is None else self.folder.policy("start")
        return AgentTrainer(self.folder.root, policy=start, env=plan.env, settings=settings, seed=plan.seed)

    def work(self, monitor: RunMonitor) -> JsonObject:
        trainer = self.open_trainer()
        stats = trainer.get_stats()
        log.info("%s: %s, from episode %d.", self.folder, stats["world"], trainer.episode)
        if stats["success_test"]:
            log.info("The success test is `%s`.", stats["success_test"])
        monitor.start_clock()
        ending = trainer.train(_WhileTraining(monitor))
        if (trainer.episode or ending != "stop") and not monitor.failure:
            trainer.conclude(_WhileConcluding(monitor))
        stats = trainer.get_stats()
        stats |= {"greedy_actions": trainer.greedy_actions(), "seed": self.read_plan()[0].seed}
        state = "finished" if stats["ended_by"] else "paused"
        log.info("%s %s at episode %d.", self.folder, state, trainer.episode)
        paused_by = "minutes" if monitor.progress.ending == "minutes" else "stop"
        return stats | {"ended_by": stats["ended_by"] or paused_by}

    def unsaved_episodes(self) -> int:
        stats = self.folder.read_stats()
        return stats.episodes - stats.saved_episodes if stats and stats.saved_episodes is not None else 0

    def tidy(self) -> None:
        """The count and the curves go back to the last save, as a resume would take them."""
        if self.unsaved_episodes() and (stats := self.folder.read_stats()):
            self.folder.check_none_newer()
            lines.drop_after(self.folder.journal("metrics"), stats.saved_episodes or 0)
            records.write(self.folder.stats, stats.replace(episodes=stats.saved_episodes))

    def discard(self) -> None:
        with suppress(WriteFailed):
            self.folder.remove_own()
            self.forget_runtime()


def loop_status(found: Runtime, stats: LoopStats | None) -> LoopStatus:
    at_rest: Literal["finished", "paused"] = "finished" if stats and stats.ended_by else "paused"
    return found.shown_status(at_rest)


class _WhileTraining:
    """The loop has no rounds, so the server is checked by the clock."""

    def __init__(self, monitor: RunMonitor) -> None:
        self._monitor, self.stop_requested = monitor, monitor.stop_requested

    def report(self, activity: Activity, done: int, total: int) -> None:
        with suppress(Stopped):  # its own evals heed an ordinary stop
            self._monitor.report(activity, done, total)
        self._monitor.check_server_if_due()


class _WhileConcluding:
    """An ordinary stop waits for the last comparison with the best."""

    def __init__(self, monitor: RunMonitor) -> None:
        monitor.runtime.activity, self.stop_requested = "evaluating", monitor.stop_at_once

    def report(self, activity: Activity, done: int, total: int) -> None:
        return None
