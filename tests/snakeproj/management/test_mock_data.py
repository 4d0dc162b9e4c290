import pytest

from rollouts.models import Rollout
from snakeproj.mock_data import real_phases
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.models import Phase
from tests.support.commands import run, succeed
from tests.support.folders import contents, episodes
from training import load_policy
from training.runs.kinds import stage as controls


@pytest.mark.slow
def test_mock_data_replaces_real_training_only_by_force_and_is_sound_and_varied(data_dir):
    controls.start(10, "bc")
    controls.stop(10)
    before = contents(data_dir)
    assert "real training in Stage 10 BC" in run("mock_data").refusal
    assert contents(data_dir) == before

    assert len(succeed("mock_data --force --json").document) == 3
    assert {phase.status for phase in Phase.objects.all()} == {"not_started", "paused", "completed"}
    assert {"win", "wall"} <= {game.end_reason for game in Rollout.objects.all()}
    assert len(Rollout.objects.of(StagePhase(10, "ppo"), "manual")) == 10
    assert load_policy(checkpoints.find(StagePhase(20, "ppo"), "best").file()).size == 20
    assert episodes(20, "ppo") == list(range(1, 25))
    succeed("doctor")

    assert real_phases() == []
    StagePhase(20, "ppo").note(episode=25)
    assert [str(phase) for phase in real_phases()] == ["Stage 20 PPO"]
