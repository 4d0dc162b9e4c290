"""Stages in varied states, made in seconds, for work on the console and the API.

The games are real: a teacher plays them, and blunders less each round. The checkpoints load and
resume, but their weights are untrained, and the metrics are made up.
"""

import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from rollouts import manual
from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Outcomes, RolloutBatch
from rollouts.game.terms import ACTIONS
from stages.errors import MissingData, StateConflict
from stages.models import Phase
from stages.storage import files, layout
from stages.storage.paths import PhaseFolder, data_root, events_path
from stages.storage.state import update_phase
from stages.terms import DEFAULT_SIZES, Status, episode_id
from training.algorithms.contracts import Counters, EpisodeMetrics, Evaluation, RunSpec
from training.algorithms.opening import open_learner
from training.evaluation.records import EVAL_ROLLOUTS
from training.evaluation.scoring import summarize
from training.registry import teacher_for
from training.runs import slot
from training.runs.description import RunDescription, write_run
from training.runs.pausing import mark_paused
from training.runs.planning import StartOptions, plan_run
from training.runs.provenance import Provenance
from training.runs.recorder import Recorder
from training.runs.runtime import Runtime
from training.runs.saving import metrics_line
from training.runs.writer import OrderedWriter

EPISODES_PER_ROUND, STEPS_PER_EPISODE = 12, 8192
OPTIONS = StartOptions(recipe="fast", flags={"snake.network": "compact", "snake.device": "cpu"})


@dataclass(frozen=True)
class Story:
    folder: PhaseFolder
    status: Status
    lifetimes: tuple[float, ...]  # for each eval, the mean steps between blunders
    error: str | None = None


STORIES = (
    Story(PhaseFolder(10, "bc"), "completed", (3, 20, 60, 150, 400)),
    Story(PhaseFolder(10, "ppo"), "completed", (400, 900, 3000, math.inf)),
    Story(PhaseFolder(20, "bc"), "completed", (10, 100, 400)),
    Story(PhaseFolder(20, "ppo"), "paused", (400, 300, 2500)),
    Story(PhaseFolder(30, "bc"), "paused", (10, 100, 600), "A made-up failure, to show how one looks."),
)


def _marker_path() -> Path:
    return data_root() / "stages" / "mock.json"


def real_phases() -> list[Phase]:
    """The phases that have begun, less those that are still as this module left them."""
    try:
        made = files.read_json(_marker_path(), {"episodes": dict})["episodes"]
    except MissingData:
        made = {}
    begun = (phase for phase in Phase.objects.rows() if phase.status != "not_started")
    return [phase for phase in begun if phase.episode_count > made.get(phase.run_id, -1)]


def rebuild(*, force: bool) -> None:
    with slot.kept_idle():
        if not force and (real := real_phases()):
            names = ", ".join(map(str, real))
            raise StateConflict("real_training", f"There is real training in {names}. --force deletes it.")
        files.remove(data_root() / "stages")
        files.remove(events_path())
        layout.write_sizes(list(DEFAULT_SIZES))
        layout.prepare_data_folder()
    made: dict[str, int] = {}
    for story in STORIES:
        run = replace(plan_run(story.folder, OPTIONS), device="cpu")
        made[run.run_id] = (len(story.lifetimes) - 1) * EPISODES_PER_ROUND
        files.write_json(_marker_path(), {"episodes": made})
        lock = slot.take(slot.claim(story.folder))  # or a watching console would take it for a crash
        try:
            _tell(story, run)
        finally:
            if lock:
                slot.free(lock)


def _tell(story: Story, run: RunDescription) -> None:
    folder, random = story.folder, np.random.default_rng([story.folder.size, len(story.lifetimes)])
    write_run(folder, run)
    files.write_bytes(folder.log, b"Mock data: untrained weights, made-up metrics, and a teacher's games.\n")
    learner = open_learner(RunSpec(folder.size, folder.phase, run.seed, run.settings))
    play = partial(_play, folder.size, run, random)
    with OrderedWriter() as writer:
        recorder = Recorder(folder, Provenance(folder, run, resumed=False), writer)
        recorder.begin(-1)
        for number, lifetime in enumerate(story.lifetimes):
            episode = number * EPISODES_PER_ROUND
            lines = [metrics_line(folder, _metrics(folder, one, random)) for one in _round_ending_at(episode)]
            for line in lines[:-1]:
                recorder.save_line(line)
            learner.counters = Counters(episode, number, episode * STEPS_PER_EPISODE)
            outcomes, last_line = play(lifetime, EVAL_ROLLOUTS), lines[-1] if lines else None
            recorder.save_weights(episode, learner.snapshot(), last_line)
            recorder.save_eval(episode, Evaluation(outcomes.recorded, summarize(outcomes)), last_line)
    if folder.size == DEFAULT_SIZES[0]:
        games = play(lifetime, manual.MANUAL_ROLLOUTS).recorded
        manual.store_set(folder, run.run_id, episode_id(episode), games, 1)
    mark_paused(folder, Runtime(recipe=run.recipe, device=run.device), story.error)
    update_phase(folder, status=story.status)


def _round_ending_at(episode: int) -> range:
    return range(max(1, episode - EPISODES_PER_ROUND + 1), episode + 1)


def _metrics(folder: PhaseFolder, episode: int, random: np.random.Generator) -> EpisodeMetrics:
    fading = math.exp(-episode / 15) * random.uniform(0.85, 1.15)
    values = {"bc_loss": 0.05 + fading}
    if folder.phase == "ppo":
        values = {"ppo_loss": 0.1 + fading, "reward_mean": 0.11 - 0.1 * fading, "kl": 0.01, "entropy": fading}
    return EpisodeMetrics(episode, episode * STEPS_PER_EPISODE, STEPS_PER_EPISODE, False, False, values)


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
