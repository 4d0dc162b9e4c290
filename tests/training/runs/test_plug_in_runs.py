"""What a run keeps of its plug-ins, and how it names their algorithm."""

import runpy

import pytest

from stages.formats.curriculum import StagePhase
from stages.formats.experiments import ExperimentFolder
from stages.storage import records
from tests.support.commands import succeed
from tests.support.folders import use_data_dir
from training import curves, registry
from training.runs.phase.history import csv_chunks
from training.runs.phase.plug_in_sources import Sources

pytestmark = pytest.mark.usefixtures("script")

SOURCE = """
import training

class Sarsa:
    def __init__(self, lab, rate: float = 0.1):
        self.network = lab.network

    def update(self):
        return {{"edition": {edition}}}

training.register_algorithm("SARSA", Sarsa)
training.register_reward("advised", lambda step, teacher: step.reward)
"""
FLAGS = "--stage 6 --rounds 1 --recipe scratch --set snake.algorithm=sarsa"
CHANGED = "the source of the plug-in sarsa has changed"
PPO = StagePhase(6, "ppo")


@pytest.fixture(autouse=True)
def load(tmp_path, monkeypatch):
    def load_edition(edition):
        path = tmp_path / f"edition{edition}" / "mine.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(SOURCE.format(edition=edition))
        runpy.run_path(str(path))

    monkeypatch.setattr("training.learner.try_out.try_out", lambda *arguments: None)
    load_edition(1)
    yield load_edition
    del registry.ALGORITHMS["sarsa"], registry.REWARDS["advised"]


def kept(folder):
    return [
        (source.from_episode, source.source) for source in records.read(folder.plug_ins, Sources).plug_ins
    ]


def test_commands_tables_and_tensorboard_name_the_algorithm():
    shown = succeed(f"train {FLAGS}")
    said = shown.out + shown.err + succeed("stage show 6").out + PPO.log.read_text()
    assert "Stage 6 SARSA: paused" in said and "PPO" not in said
    events = next(PPO.root.glob("tensorboard/*/*")).read_bytes()
    assert b"training/sarsa_loss" in events and b"ppo_loss" not in events
    heading, row = next(csv_chunks(PPO)), curves("6/ppo")[-1]
    assert b"sarsa_loss" in heading and b"ppo_loss" not in heading
    assert row["algorithm"] == "SARSA" and "sarsa_loss" in row and "ppo_loss" not in row


@pytest.mark.parametrize("command", ["train --set bc.lr=1", "experiment run x --games 1 --vary bc.lr=1,2"])
def test_a_setting_of_a_bc_that_is_skipped_gets_a_warning(command):
    assert "these have no effect: bc.lr." in succeed(f"{command} {FLAGS}").err


def test_a_plug_in_that_asks_the_teacher_counts_as_its_help():
    flags = f"{FLAGS} --set snake.teacher=tree --set snake.reward=advised"
    assert succeed(f"train --json {flags}").document["teacher_help"] == ["bc", "safety", "plug_in"]


def test_hand_written_skills_count_as_help_with_no_teacher_too():
    skills = [lambda games: games.length * 0, lambda games: games.length * 0 + 1]
    registry.register_algorithm("SARSA", registry.ALGORITHMS["sarsa"].code, skills=skills)
    assert succeed(f"train --json {FLAGS}").document["teacher_help"] == ["skills"]


def test_a_resume_says_when_the_source_has_changed_and_keeps_both(load):
    succeed(f"train {FLAGS}")
    assert CHANGED not in succeed(f"train {FLAGS}").err
    load(2)
    resumed = succeed(f"train --json {FLAGS}")
    assert CHANGED in resumed.err and resumed.document["phases"][0]["changed_plug_ins"] == ["sarsa"]
    assert kept(PPO) == [(0, SOURCE.format(edition=1)), (2, SOURCE.format(edition=2))]


@pytest.mark.parametrize("edition", [1, 2])
def test_a_repeat_says_when_the_source_has_changed(load, tmp_path, edition):
    succeed(f"train {FLAGS}")
    original = PPO.run
    use_data_dir(tmp_path / "other")
    load(edition)
    caveats = succeed(f"train --json --from-run {original}").document["caveats"]
    assert any(CHANGED in caveat for caveat in caveats) == (edition == 2)
    assert kept(PPO) == [(0, SOURCE.format(edition=edition))]


@pytest.mark.slow
def test_an_experiment_says_which_trials_had_other_code(load):
    succeed(f"experiment run x {FLAGS} --games 1")
    assert CHANGED not in succeed("experiment run x").err
    load(2)
    assert f"{CHANGED}. Their results stand" in succeed("experiment run x").err
    shown = succeed("experiment run x --seeds 1")
    assert "in 1 of 2 trials, the source of a plug-in had changed" in shown.out
    assert "SARSA of experiments/1/v1-s1" in shown.err
    phases = ExperimentFolder.find("x").phases_on_disk()
    assert [kept(phase) for phase in phases] == [[(0, SOURCE.format(edition=number))] for number in (1, 2)]
