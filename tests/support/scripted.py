"""A learner that learns nothing, at once, so that a run's record keeping can be tested by the hundred."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cache

from rollouts.game.terms import Rewards
from tests.support.games import teacher_games, teacher_outcomes
from training.algorithms.round_log import TeacherBatch
from training.algorithms.timing import Pace
from training.evaluation.scoring import summarize
from training.learner.spec import Counters, EpisodeMetrics, Evaluation
from training.policies.checkpoints import describe, read_checkpoint
from training.policies.networks.base import Network, architecture_of
from training.runs.kinds import stage as controls
from training.runs.lifecycle.execution import execute
from training.runs.lifecycle.monitor import Host, Limits
from training.runs.lifecycle.run import Launch
from training.runs.phase.planning import StartOptions
from training.settings.phase import VitSettings

FAST = StartOptions(recipe="fast")
PATIENCE_SECONDS = 120


@dataclass
class Script:
    """What the learners of a test do. By default each eval beats the one before."""

    coverage: object = lambda episode: min(1.0, (episode + 2) / 100)
    during_round: object = lambda learner, monitor: None
    during_eval: object = lambda learner, monitor: None
    outgrown: bool = False
    score_every: int = 1
    pace: Pace = field(default_factory=lambda: Pace(1.0))
    opened: list = field(default_factory=list)

    def open_learner(self, spec, *, parent=None, resume=None):
        self.opened.append({"spec": spec, "parent": parent, "resume": resume})
        counters = Counters(**read_checkpoint(resume)["counters"]) if resume else Counters()
        return ScriptedLearner(self, spec, counters)

    def seconds_for_phase(self, work, rounds):
        return self.pace.round_seconds * (ScriptedLearner.budget_rounds if rounds is None else rounds)


@cache
def _weights(size):
    return describe(Network(architecture_of("compact", VitSettings())), size, Rewards())


@dataclass
class ScriptedLearner:
    script: Script
    spec: object
    counters: Counters
    device_name = "cpu"
    budget_rounds = 3

    def train_round(self, monitor, report):
        is_bc = self.spec.phase == "bc"
        if is_bc:
            report(
                TeacherBatch(teacher_games(self.spec.size, 4, 2), 1, 2, 0, 4, 10, self.counters.episode + 1)
            )
        for last in (False, True) if is_bc else (True,):
            monitor.report("training", 1, 2)
            self.script.during_round(self, monitor)
            stopped, counters = monitor.stop_requested(), self.counters
            counters.episode, counters.env_steps = counters.episode + 1, counters.env_steps + 7
            counters.rounds += last and not stopped
            values = {f"{self.spec.phase}_loss": 1 / counters.episode, "kl": float("nan")}
            episode = EpisodeMetrics(counters.episode, counters.env_steps, 7, stopped, values)
            if last or stopped:
                break
            report(episode)
        return episode

    def has_outgrown(self, games, wins):
        return self.script.outgrown and self.spec.phase == "bc"

    def measure_pace(self):
        return self.script.pace

    def snapshot(self):
        return _weights(self.spec.size) | {"phase": self.spec.phase, "counters": asdict(self.counters)}

    @property
    def score_every(self):
        return self.script.score_every

    @property
    def games_go_ahead(self):
        return self.score_every > 1

    def record_games(self, monitor):
        return teacher_outcomes(self.spec.size, 5 + self.counters.episode % 20)

    def evaluate(self, monitor, recorded=None):
        monitor.report("evaluating", 0, 1)
        self.script.during_eval(self, monitor)
        outcomes = recorded or self.record_games(monitor)
        summary = replace(summarize(outcomes), coverage=self.script.coverage(self.counters.episode))
        return Evaluation(outcomes.recorded, summary, self.counters.env_steps)


def launch(size=10, phase="bc", options=FAST):
    """Start the phase, or resume it."""
    if controls.actions(size)["resume"] is None:
        return controls.resume(size, phase)
    return controls.start(size, phase, options)


def run_launch(launched, pause=None, **host):
    return execute(launched, Host(pause or threading.Event(), **host))


def queued(run):
    """The launch that a worker would be handed."""
    return Launch(run, run.read_runtime().token)


def train(rounds, size=10, phase="bc", options=FAST):
    return run_launch(launch(size, phase, options), limits=Limits(rounds=rounds))


def identity(path):
    """The run and the episode that a checkpoint file is of, whatever its name."""
    checkpoint = path and read_checkpoint(path)
    return checkpoint and (checkpoint["run_id"], checkpoint["counters"]["episode"])


def finish(size=10, phases=("bc", "ppo"), rounds=1):
    for phase in phases:
        train(rounds, size, phase)
        controls.complete(size)


@contextmanager
def in_background(launched, **arguments):
    """Yield the future of a run on another thread, which is shut down at the end if it still runs."""
    shutdown = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(run_launch, launched, shutdown, **arguments)
        finally:
            shutdown.set()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return result


def until_stopped(learner, monitor):
    wait_until(monitor.stop_requested)
