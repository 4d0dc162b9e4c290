"""Stages in varied states, made in seconds, for work on the console and the API.

The games are real: a teacher plays them, and blunders less each round. The checkpoints load and
resume, but their weights are untrained, and the metrics are made up.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Outcomes, RolloutBatch
from rollouts.game.terms import ACTIONS
from rollouts.stored import manual
from stages.errors import StateConflict, TrainingFailed
from stages.formats import curriculum
from stages.formats.curriculum import StageFolder, StagePhase
from stages.formats.events import events_path
from stages.models import Phase
from stages.storage import files, records
from stages.storage.paths import data_root
from stages.terms import DEFAULT_SIZES, Status, episode_id
from training.evaluation.scoring import summarize
from training.learner.spec import Counters, EpisodeMetrics, Evaluation, RunSpec
from training.learner.start import open_learner
from training.registry import teacher_for
from training.runs.kinds import stage
from training.runs.lifecycle import slot
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host, RunMonitor, RunProgress
from training.runs.phase.description import RunDescription, read_run
from training.runs.phase.planning import StartOptions
from training.runs.phase.recorder import Recorder
from training.scores import EVAL_ROLLOUTS

EPISODES_PER_ROUND, STEPS_PER_EPISODE = 12, 8192
OPTIONS = StartOptions(recipe="fast", flags={"snake.network": "compact", "snake.device": "cpu"})


@dataclass(frozen=True)
class Story:
    folder: StagePhase
    status: Status
    lifetimes: tuple[float, ...]  # for each eval, the mean steps between blunders
    error: str | None = None


STORIES = (
    Story(StagePhase(10, "bc"), "completed", (3, 20, 60, 150, 400)),
    Story(StagePhase(10, "ppo"), "completed", (400, 900, 3000, math.inf)),
    Story(StagePhase(20, "bc"), "completed", (10, 100, 400)),
    Story(StagePhase(20, "ppo"), "paused", (400, 300, 2500)),
    Story(StagePhase(30, "bc"), "paused", (10, 100, 600), "A made-up failure, to show how one looks."),
)


def _marker_path() -> Path:
    return data_root() / "stages" / "mock.json"


class Made(records.Record):
    episodes: dict[str, int]  # by run id


def real_phases() -> list[StagePhase]:
    """The phases that have begun, less those that are still as this module left them."""
    made = marker.episodes if (marker := records.read_if_sound(_marker_path(), Made)) else {}
    begun = curriculum.begun_phases()
    return [one for one in begun if Phase.objects.of(one).episode_count > made.get(one.run_id() or "", -1)]


def rebuild(*, force: bool) -> None:
    with slot.kept_idle():
        if not force and (real := real_phases()):
            names = ", ".join(map(str, real))
            raise StateConflict("real_training", f"There is real training in {names}. --force deletes it.")
        stages = [StageFolder(size) for size in curriculum.listed_sizes()]
        for folder in stages:
            folder.check_none_newer()
        curriculum.write_sizes(list(DEFAULT_SIZES))
        for folder in stages:
            folder.remove_own()
        files.remove(events_path())
        curriculum.prepare_data_folder()
    made: dict[str, int] = {}
    for story in STORIES:
        plan = stage.plan(story.folder, OPTIONS)
        made[plan.run.run_id] = (len(story.lifetimes) - 1) * EPISODES_PER_ROUND
        records.write(_marker_path(), Made(episodes=made))
        with suppress(MadeUpFailure):
            execute(MockRun(story.folder, story).begin(plan), Host())
        story.folder.note(status=story.status)


class MadeUpFailure(TrainingFailed):
    pass


@dataclass(frozen=True)
class MockRun(stage.StageRun):
    story: Story = STORIES[0]

    def work(self, monitor: RunMonitor) -> RunProgress:
        folder, lifetimes = self.folder, self.story.lifetimes
        run = read_run(folder).replace(device="cpu")
        random = np.random.default_rng([folder.size, len(lifetimes)])
        files.write_bytes(folder.log, b"Mock data: untrained weights, made-up metrics, a teacher's games.\n")
        learner = open_learner(RunSpec(folder.size, folder.phase, run.seed, run.settings))
        play, monitor.runtime.device = partial(_play, folder.size, run, random), run.device
        with Recorder(folder, run) as recorder:
            folder.note_event("stage_running")
            for number, lifetime in enumerate(lifetimes):
                episode = number * EPISODES_PER_ROUND
                lines = [
                    recorder.line_of(_metrics(folder.phase, one, random)) for one in _round_ending_at(episode)
                ]
                for line in lines[:-1]:
                    recorder.save_line(line)
                learner.counters = Counters(episode, number, episode * STEPS_PER_EPISODE)
                outcomes, last_line = play(lifetime, EVAL_ROLLOUTS), lines[-1] if lines else None
                recorder.save_weights(learner.snapshot(), last_line)
                recorder.save_eval(episode, Evaluation(outcomes.recorded, summarize(outcomes)), last_line)
        if folder.size == DEFAULT_SIZES[0]:
            manual.store_set(
                folder, run.run_id, episode_id(episode), play(lifetime, manual.MANUAL_ROLLOUTS).recorded, 1
            )
        if self.story.error:
            raise MadeUpFailure("training_failed", self.story.error)
        monitor.progress.ending = "stop"
        return monitor.progress


def _round_ending_at(episode: int) -> range:
    return range(max(1, episode - EPISODES_PER_ROUND + 1), episode + 1)


def _metrics(phase: str, episode: int, random: np.random.Generator) -> EpisodeMetrics:
    fading = math.exp(-episode / 15) * random.uniform(0.85, 1.15)
    values = {"bc_loss": 0.05 + fading}
    if phase == "ppo":
        values = {"ppo_loss": 0.1 + fading, "reward_mean": 0.11 - 0.1 * fading, "kl": 0.01, "entropy": fading}
    return EpisodeMetrics(episode, episode * STEPS_PER_EPISODE, STEPS_PER_EPISODE, False, values)


def _play(
    size: int, run: RunDescription, random: np.random.Generator, lifetime: float, games: int
) -> Outcomes:
    teacher = teacher_for("tree", size)
    doubt = min(0.6, 0.02 + 3 / lifetime)
    leanings = (doubt / len(ACTIONS) + (1 - doubt) * np.eye(len(ACTIONS))).astype(np.float32)
    # From its blunder on, a snake only goes straight, so that the game soon ends.
    blunder_at = random.exponential(lifetime, games) if math.isfinite(lifetime) else np.full(games, math.inf)

    def decide(boards: Boards) -> Decision:
        lost = np.sort(blunder_at)[games - len(boards) :] <= batch.steps
        actions = np.where(lost, ACTIONS.index("S"), teacher.best_moves(boards))
        return actions, leanings[actions]

    batch = RolloutBatch(
        run.settings.snake.rules(size, "auto"), random.integers(2**32, size=games), record=games
    )
    while not batch.over:
        batch.advance(decide)
    return batch.outcomes()
