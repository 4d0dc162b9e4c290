"""`train` and `evaluate` with the real learners, shrunk through their settings."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from rollouts.recording import read_rollout, steps_window
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase, read_state
from stages.models import Stage
from tests.support.commands import run, succeed
from tests.support.folders import raw_lines, use_data_dir, validator
from tests.support.scripted import wait_until
from training.policies.checkpoints import read_checkpoint
from training.runs.kinds.stage import probe

pytestmark = pytest.mark.slow

MANAGE = Path(__file__).parents[3] / "manage.py"
BC, PPO = StagePhase(6, "bc"), StagePhase(6, "ppo")
TINY = (
    "snake.ranking_games=0 snake.device=cpu bc.episodes_per_train=2 bc.student_samples=64 bc.student_games=16"
    " bc.train_rollout_count=1 bc.eval_max_steps=40 ppo.episodes_per_train=1 ppo.rollout_steps=128"
    " ppo.minibatch_size=64 ppo.value_warmup_steps=128 ppo.eval_max_steps=40"
)
TRAIN = "train --stage 6 --recipe fast " + " ".join(f"--set {setting}" for setting in TINY.split())
SCHEMAS = {
    "index.json": "index",
    "stages/*/stage.json": "stage",
    "stages/*/state.json": "state",
    "stages/*/*/checkpoints/index.json": "checkpoint-index",
    "stages/*/*/evals/*/*/summary.json": "eval-summary",
    "stages/**/rollout_*.json": "rollout",
}


@pytest.fixture
def process():
    command = [sys.executable, MANAGE, *TRAIN.split(), "--rounds", "100000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as started:
        try:
            wait_until(lambda: started.poll() is not None or read_state(6).bc_episode >= 5)
            assert started.poll() is None
            yield started
        finally:
            started.kill()


def latest(folder):
    return read_checkpoint(checkpoints.find(StagePhase(folder.size, folder.phase), "latest").file())


def test_every_file_of_a_run_fits_its_schema_and_every_game_replays(data_dir):
    succeed(f"{TRAIN} --rounds 1")
    for pattern, schema in SCHEMAS.items():
        documents = [json.loads(path.read_text()) for path in data_dir.glob(pattern)]
        assert documents
        for document in documents:
            validator(schema).validate(document)
    for line in raw_lines(BC) + raw_lines(PPO):
        validator("metrics-line").validate(line)
    assert {"ppo_loss", "reward_mean", "coverage", "env_steps"} <= raw_lines(PPO)[0].keys()
    for game in map(read_rollout, data_dir.glob("stages/**/rollout_*.json")):
        steps = steps_window({**game, "steps": []}, 0, 10_000)
        assert steps == game["steps"]
        assert len(steps[-1]["snake_next"]) / 36 == game["summary"]["coverage"]
    assert not any(str(data_dir).encode() in path.read_bytes() for path in data_dir.glob("stages/**/*.json*"))


def test_the_same_seed_and_rounds_give_the_same_weights(tmp_path):
    weights = []
    for number, seed in enumerate((1, 1, 2)):
        use_data_dir(tmp_path / str(number))
        succeed(f"{TRAIN} --rounds 1 --seed {seed}")
        weights.append(torch.cat([tensor.flatten() for tensor in latest(PPO)["weights"].values()]))
    assert (torch.equal(weights[0], weights[1]), torch.equal(weights[0], weights[2])) == (True, False)


def test_a_resumed_run_goes_on_with_its_counters_and_optimizer_and_warms_up_only_once():
    optimizer_steps = []
    for _ in range(2):
        succeed(f"{TRAIN} --rounds 1")
        optimizer_steps.append(max(int(one["step"]) for one in latest(PPO)["training"]["optimizer"].values()))
    assert optimizer_steps[1] > optimizer_steps[0]
    lines = raw_lines(PPO)
    assert [(line["episode"], "warmup_value_loss" in line) for line in lines] == [(1, True), (2, False)]
    assert lines[1]["env_steps"] - lines[0]["env_steps"] >= lines[1]["step_count"] == 128


def test_ctrl_c_pauses_with_the_weights_saved(process):
    assert probe(6).effective_training
    process.send_signal(signal.SIGINT)
    bc, ppo = json.loads(process.communicate(timeout=120)[0])["phases"]
    assert (process.returncode, bc["status"], bc["ended_by"], ppo["status"]) == (
        0,
        "paused",
        "stop",
        "not_started",
    )
    assert latest(BC)["counters"]["episode"] == bc["episode"] == len(raw_lines(BC))


def test_after_a_kill_the_probe_tells_the_truth_and_training_goes_on_without_a_gap(process):
    process.kill()
    process.wait()
    assert (probe(6).stale_running, Stage.objects.load(6).bc_status) == (True, "running")
    assert f"pid {process.pid}" in probe(6).last_error
    episode = succeed(f"{TRAIN} --phase bc --rounds 1 --json").document["phases"][0]["episode"]
    assert episode >= 6
    assert [line["episode"] for line in raw_lines(BC)] == list(range(1, episode + 1))


def test_evaluate_takes_a_checkpoint_by_any_of_its_names():
    succeed(f"{TRAIN} --phase bc --rounds 0")
    names = ("6/bc/best", "6/bc/latest", "6/bc/000000000", BC.checkpoint("latest", "000000000"))
    results = [succeed("evaluate --games 3 --json", name).document | {"policy": ""} for name in names]
    assert results == [results[0]] * 4
    assert (results[0]["size"], sum(results[0]["end_reasons"].values())) == (6, 3)
    assert "no checkpoint '000000007'" in run("evaluate 6/bc/7").refusal


def test_evaluate_prints_a_teachers_wins():
    assert "4 of 4: 100.0%" in succeed("evaluate teacher:tree --size 4 --games 4").out
