"""The events, read back by TensorBoard's own reader."""

import shutil
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

from stages.errors import WriteFailed
from stages.formats.curriculum import StagePhase, read_state
from tests.support.faults import on_disk
from tests.support.folders import raw_lines
from tests.support.scripted import finish, train
from training.runs.kinds import stage as controls
from training.runs.kinds.stage import probe

BC, PPO = StagePhase(10, "bc"), StagePhase(10, "ppo")

pytestmark = pytest.mark.usefixtures("script")


def home(folder):
    [only] = (folder.root / "tensorboard").iterdir()
    return only


def reader(folder):
    return EventAccumulator(str(home(folder)), size_guidance={"scalars": 0})


def points(events, tag):
    return [(point.step, pytest.approx(point.value)) for point in events.Reload().Scalars(tag)]


def check_says_what_the_metrics_do(folder, events=None):
    events, lines, loss = events or reader(folder), raw_lines(folder), f"{folder.phase}_loss"
    assert points(events, f"training/{loss}") == [(line["episode"], line[loss]) for line in lines]
    evals = [(line["episode"], line["coverage"]) for line in lines if "eval" in line]
    assert points(events, "eval/coverage") == [(0, 0.02), *evals]
    # Nor is anything left in the files for a reader that ignores restarts.
    stored = (
        event for path in sorted(home(folder).iterdir()) for event in LegacyEventFileLoader(str(path)).Load()
    )
    assert [event.step for event in stored if event.HasField("summary")] == list(range(len(lines) + 1))


def test_both_phases_have_each_episode_once_across_a_resume():
    train(1)
    finish(rounds=2)
    tags = reader(PPO).Reload().Tags()["scalars"]
    assert {"eval/wins", "eval/win_rate", "eval/steps", "eval/reward", "training/env_steps"} < set(tags)
    assert (len(raw_lines(BC)), len(raw_lines(PPO))) == (6, 2)
    for folder in (BC, PPO):
        check_says_what_the_metrics_do(folder)


def test_episodes_that_a_resume_drops_are_forgotten_by_an_open_reader_too(script):
    def die_in_the_second_round(learner, monitor):
        if learner.counters.episode == 3:
            raise SystemExit

    script.during_round = die_in_the_second_round
    with pytest.raises(SystemExit):
        train(2)
    opened = reader(BC)
    assert [step for step, _ in points(opened, "training/bc_loss")] == [1, 2, 3]
    script.during_round = lambda learner, monitor: None
    for rounds, episodes in ((0, 2), (1, 4)):
        train(rounds)
        assert len(raw_lines(BC)) == episodes
        check_says_what_the_metrics_do(BC)
        check_says_what_the_metrics_do(BC, opened)


def test_an_eval_that_a_resume_makes_up_is_logged_once(script):
    script.during_eval = lambda learner, monitor: learner.counters.episode == 2 and sys.exit()
    with pytest.raises(SystemExit):
        train(1)
    script.during_eval = lambda learner, monitor: None
    train(1)
    check_says_what_the_metrics_do(BC)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:-30]),
        lambda path: path.write_bytes(path.read_bytes() + bytes(64)),
        lambda path: path.write_bytes(b"not events at all"),
        lambda path: shutil.rmtree(path.parents[1]),
    ],
    ids=["torn", "zeros", "foreign", "deleted"],
)
def test_a_resume_restores_lost_events(damage):
    train(2)
    damage(*home(BC).iterdir())
    train(1)
    check_says_what_the_metrics_do(BC)


def test_a_reset_leaves_only_the_new_run():
    train(3)
    old = home(BC)
    controls.reset(10)
    assert not old.exists()
    train(1)
    assert home(BC) != old
    check_says_what_the_metrics_do(BC)


class NoRoomForEvents:
    def refuses(self, path, size=0):
        return "tfevents" in Path(path).name and size > 200


def test_a_failed_write_pauses_the_phase_with_the_cause_and_a_resume_fills_the_gap():
    with on_disk(NoRoomForEvents()), pytest.raises(WriteFailed, match=r"tfevents.*No space left"):
        train(2)
    assert read_state(10).bc_status == "paused"
    assert "No space left" in probe(10).last_error
    train(1)
    check_says_what_the_metrics_do(BC)
