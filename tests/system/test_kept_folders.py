"""Data folders as releases wrote them (`scripts/make_data_fixture.py`). Each later one must take them."""

import tarfile
from pathlib import Path

import pytest

from rollouts.models import Rollout
from rollouts.replay import Replay
from snakeproj.doctor.data_folder import check_records
from stages.formats.checkpoints import find
from stages.formats.curriculum import StagePhase
from stages.formats.experiments import find_phase
from tests.snakeproj.api.conftest import Api
from tests.support.commands import succeed
from tests.support.folders import episodes
from training.policies.checkpoints import read_checkpoint
from training.runs.phase.description import read_run

ARCHIVES = sorted((Path(__file__).parents[1] / "fixtures").glob("data-*.tar.xz"))
PIN, BOT_PIN = "冠军 one", "my bot"
# The first holds only Stage 4, its pin, the RL Loop's runs and a comparison.
later_folders = pytest.mark.parametrize("api", ARCHIVES[1:], indirect=True, ids=lambda archive: archive.name)


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def api(request, data_dir):
    with tarfile.open(request.param) as packed:
        packed.extractall(data_dir.parent, filter="data")
    return Api()


def test_a_folder_is_kept():
    assert ARCHIVES[0].name == "data-0.1.0.tar.xz" and ARCHIVES[1:]


def test_it_opens(api):
    assert succeed("doctor --json").document["ok"]
    assert list(check_records()) == []
    stage = api.get("stages/4")
    assert (stage["bc_status"], stage["ppo_status"], len(stage["metrics"]["bc"])) == (
        "completed",
        "paused",
        2,
    )
    assert {PIN, "4/bc/best", "4/ppo/latest", "evolve/1/best"} <= {it["name"] for it in api.get("policies")}
    assert [run["status"] for run in api.get("evolve")] == ["paused", "finished"]
    assert api.get("evolve/1")["metrics"]
    assert [one["name"] for one in api.get("stages/4/ppo/run")["ancestry"]][1] == "pretrained:10"
    assert "coverage" in {series["name"] for series in api.get("stages/4/ppo/history")["series"]}


def test_its_games_replay(api):
    rows = api.get("rollouts?stage_id=4")
    assert {row["source"] for row in rows} == {"eval", "manual"}
    for row in rows:
        stored = Rollout.objects.read(StagePhase(4, row["phase"]), row["source"], row["rollout_id"])
        assert Replay(stored).take(row["steps"]) == stored["steps"]
        where = f"stage_id=4&phase={row['phase']}&source={row['source']}"
        assert api.get(f"rollouts/{row['rollout_id']}?{where}")["rollout"] == stored


def test_its_pin_still_plays_the_games_of_its_comparison(api):
    (comparison,) = api.get("comparisons")
    result = api.get(f"comparisons/{comparison['id']}")["result"]
    table = api.client.get(f"/api/comparisons/{comparison['id']}/leaderboard.csv").text
    assert table.splitlines()[1].endswith(",,")  # it kept no times, and had the usual start
    game = api.get(f"comparisons/{comparison['id']}/games/0/0")["rollout"]
    assert len(game["steps"]) == result["outcomes"][0]["steps"][0]
    assert succeed("evaluate --games 3 --json", PIN).document == result["scores"][0] | {"seed": 0}


def test_it_resumes(api, data_dir):
    ppo = StagePhase(4, "ppo")
    before = read_checkpoint(ppo.checkpoint("latest", "000000001"))
    succeed("train --stage 4 --rounds 1")
    after = read_checkpoint(ppo.checkpoint("latest", "000000002"))
    assert (episodes(4, "ppo"), after["run_id"]) == ([1, 2], before["run_id"])
    assert after["counters"]["env_steps"] > before["counters"]["env_steps"] > 0
    assert succeed("evolve --resume 2 --json").document["episodes"] == 4
    assert not list(data_dir.rglob("unreadable"))


@later_folders
@pytest.mark.parametrize(
    ("folder", "budget", "passes", "games", "episode"),
    [(StagePhase(6, "ppo"), 4, 7, 512, 2), (StagePhase(8, "bc"), 3, 10, 40, 20)],
    ids=["fast", "vision"],
)
def test_a_run_that_stored_auto_resumes_with_the_numbers_that_it_began_with(
    api, folder, budget, passes, games, episode
):
    succeed(f"train --stage {folder.size} --phase {folder.phase} --rounds 1")
    own = read_run(folder).settings.of(folder.phase)
    assert (own.budget_rounds, own.episodes_per_train, own.eval_max_steps) == (budget, passes, 2048)
    assert episodes(folder.size, folder.phase) == list(range(1, episode + 1))
    assert (find(folder, "latest").episode, find(folder, "latest").games) == (episode, games)


@later_folders
def test_its_experiment_trains_the_last_trial_as_it_did_the_first(api):
    (first, second) = api.get("experiments/1")["variants"][0]["trials"]
    assert (first["status"], second["status"]) == ("completed", "pending")
    assert succeed("evaluate --games 4 --json", first["policy"]).document.items() >= first["score"].items()
    trials = succeed("experiment run seeds --json").document["variants"][0]["trials"]
    assert [trial["status"] for trial in trials] == ["completed", "completed"]
    for phase in ("bc", "ppo"):
        old, new = (read_run(find_phase(4, phase, trial["trial"])) for trial in trials)
        assert (new.seed, new.settings) == (1, old.settings)


@later_folders
def test_its_bot_still_plays_the_games_of_its_demonstrations(api, tmp_path):
    succeed("evaluate --size 4 --games 3 --record", tmp_path / "games", BOT_PIN)
    imported = succeed("demos import --json mine", tmp_path / "games").document
    assert (imported["added"], imported["game_count"], imported["damaged"]) == (0, 2, 0)
    for game in api.get("demos/mine")["games"]:
        assert len(api.get(f"demos/mine/games/{game['id']}")["rollout"]["steps"]) == game["steps"]
