"""A phase is trained in whatever folder it is given, and a record keeps the fields that it does not know."""

import json
from dataclasses import replace

import pytest
import torch

from rollouts.stored import manual
from snakeproj.doctor.phases import check_phase
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.formats.phase import PhaseFolder
from tests.snakeproj.api.conftest import Api
from tests.snakeproj.api.test_comparisons import ask
from tests.snakeproj.api.test_evolve import FIRST
from tests.snakeproj.api.test_evolve import TINY as TINY_LOOP
from tests.snakeproj.management.test_real_training import TINY
from tests.support.folders import edit_json, episodes
from tests.support.games import teacher_games
from tests.support.scripted import queued, run_launch, train
from training import load_policy
from training.policies.checkpoints import read_checkpoint, weights_digest
from training.policies.names import every_policy, find_policy
from training.policies.policy import BaselinePolicy
from training.runs.kinds import stage as controls
from training.runs.lifecycle import control
from training.runs.lifecycle.monitor import Limits, RunMonitor
from training.runs.phase.description import read_run
from training.runs.phase.history import read_curves
from training.runs.phase.planning import StartOptions, plan_run
from training.runs.phase.repeat import Original
from training.runs.phase.run import PhaseRun
from training.settings.recipes import parse_flags

OPTIONS = StartOptions(recipe="fast", seed=3, flags=parse_flags(TINY.split()))


def digest(folder, which):
    return weights_digest(read_checkpoint(checkpoints.find(folder, which).file()))


@pytest.mark.slow
def test_a_phase_outside_the_stages_trains_stops_resumes_has_a_history_and_repeats(data_dir, monkeypatch):
    def stop_in_the_second_round(monitor, activity, done, total):
        if monitor.progress.rounds == 1:
            control.stop(PhaseRun(bc))
            monitor.look_for_stop()

    bc, ppo, again = (
        PhaseFolder(f"experiments/{it}", 4, it[:3].strip()) for it in ("bc", "ppo", "ppo again")
    )
    with monkeypatch.context() as patch:
        patch.setattr(RunMonitor, "report", stop_in_the_second_round)
        assert run_launch(PhaseRun(bc).begin(plan_run(bc, OPTIONS))).ending == "stop"
    resumed = run_launch(PhaseRun(bc).resume(), limits=Limits(total_rounds=2))
    curves = {curve.name: curve.episodes.tolist() for curve in read_curves(bc)}
    assert (resumed.rounds, curves["bc_loss"]) == (2, list(range(1, resumed.episode + 1)))
    assert curves["coverage"][-1] == resumed.episode

    run_launch(PhaseRun(ppo).begin(plan_run(ppo, replace(OPTIONS, seed=None), bc)), limits=Limits(rounds=2))
    assert (read_run(ppo).seed, read_run(ppo).parent.weights_sha256) == (3, digest(bc, "best"))
    run_launch(PhaseRun(again).begin(Original.read(ppo.run).plan(again)), limits=Limits(total_rounds=2))
    assert read_run(again).repeat_of.matched
    assert digest(again, "latest") == digest(ppo, "latest") != digest(bc, "best")
    assert [finding.message for folder in (bc, ppo, again) for finding in check_phase(folder)] == []
    assert not [name for name in ("stages", "index.json", "events.jsonl") if (data_dir / name).exists()]


class Marked:
    """Gives records a field that this release does not know."""

    def __init__(self, *paths):
        self.stored = {}
        for path in paths:
            edit_json(path, lambda document: document.update(later={"added": [1]}))
            self.stored[path] = path.read_bytes()

    def check_rewritten_and_kept(self):
        assert [path for path, content in self.stored.items() if path.read_bytes() == content] == []
        assert [path for path in self.stored if "later" not in json.loads(path.read_text())] == []


def test_a_stages_records_keep_unknown_fields(script, data_dir):
    bc = StagePhase(10, "bc")
    train(1)
    indexes = (home / "index.json" for home in (bc.checkpoints, bc.evals, bc.manual))
    marked = Marked(data_dir / "index.json", bc.root.with_name("state.json"), bc.run, *indexes)
    edit_json(bc.checkpoints / "index.json", lambda index: index["latest"][0].update(note="mine"))
    edit_json(bc.run, lambda run: run["unbroken"].update(note="mine"))
    controls.add_stage(12)
    train(1)
    manual.store_set(bc, bc.run_id(), "000000002", teacher_games(10, 4, 2), 1)
    marked.check_rewritten_and_kept()
    assert checkpoints.read_index(bc).latest[1].note == read_run(bc).unbroken.note == "mine"
    assert episodes() == [1, 2, 3, 4]


def test_the_records_of_the_rl_loop_and_of_a_comparison_keep_unknown_fields(data_dir):
    api = Api()
    api.post("evolve", env="Taxi", config=TINY_LOOP.replace("episodes: 4", "episodes: 0"))
    run_launch(queued(FIRST))
    for number in (2, 3):
        api.post("evolve", env="Taxi")
        api.post(f"evolve/{number}/stop")
    api.post("evolve/2/remove")
    comparison = ask(api, "teacher:tree", "teacher:cycle")
    request = data_dir / "comparisons" / comparison / "comparison.json"
    edit_json(FIRST.folder.stats, lambda stats: stats.update(episodes=2))  # as a crash leaves it
    marked = Marked(FIRST.folder.stats, data_dir / "evolve" / "index.json", request)
    FIRST.tidy()
    api.post("evolve/3/remove")
    api.post(f"comparisons/{comparison}/cancel")
    marked.check_rewritten_and_kept()


def test_load_policy_takes_every_name_that_the_commands_take(script):
    train(1)
    find_policy("pretrained:20").pin("my best 蛇")
    Api().post("evolve", policy="10/bc/best", config=TINY_LOOP.replace("episodes: 4", "episodes: 0"))
    run_launch(queued(FIRST))
    listed = list(every_policy())
    assert {row.kind for row in listed} == {"pretrained", "pin", "checkpoint", "evolved", "teacher", "bot"}
    file = str(find_policy("10/bc/best").weights())
    for name in (*(row.name for row in listed), "evolve/1/start", "evolve/1/latest", "10/bc/2", file):
        policy, weights = load_policy(name), find_policy(name, or_file=True).file
        if name.startswith("bot:"):
            assert isinstance(policy, BaselinePolicy)
        elif weights is None:
            assert f"teacher:{policy.name}".endswith(name)
        else:
            stored = read_checkpoint(weights)["weights"]
            assert all(torch.equal(it, stored[key]) for key, it in policy.network.state_dict().items())
