import pytest

from stages.formats.curriculum import StagePhase
from tests.snakeproj.api.conftest import Api
from tests.support.scripted import queued, run_launch
from training.runs.kinds.experiment import EstimateJob, ExperimentRun
from training.runs.kinds.manual_games import ManualGamesJob
from training.runs.phase.description import read_run

ASKED = {"name": "<b>lr", "sizes": [4], "recipe": "fast", "rounds": 1, "games": 2, "seeds": [0, 1]}
GRID = ASKED | {"vary": {"ppo.lr": [1e-4, "6e-4"]}}
TRIAL = "experiments/1/v2-s1"


@pytest.fixture
def api():
    return Api()


@pytest.fixture
def finished(api, script):
    assert api.post("experiments", **GRID)["status"] == "queued"
    run_launch(queued(ExperimentRun.at("experiments/1")))


def test_an_experiment_is_made_stopped_resumed_annotated_and_removed(api):
    assert api.post("experiments", **GRID)["trial_count"] == 4
    assert api.refusal("post", "stages/10/bc/start")[1] == 4003
    assert api.refusal("post", "experiments/1/remove")[2] == "running"
    assert api.post("experiments/1/stop")["status"] == "paused"
    assert api.refusal("post", "experiments/1/stop")[2] == "not_running"
    assert api.post("experiments/1/resume")["status"] == "queued"
    api.post("experiments/1/note", note="why")
    assert [(one["name"], one["note"]) for one in api.get("experiments")] == [("<b>lr", "why")]
    api.post("experiments/1/stop")
    assert api.post("experiments/1/remove") == []
    assert api.refusal("get", "experiments/1")[2] == "unknown_experiment"


def test_the_curves_count_on_from_phase_to_phase(api, finished):
    first, _ = api.get("experiments/1/curves?against=steps")
    assert (first["x"], [seed["seed"] for seed in first["seeds"]]) == ([0, 14, 14, 21], [0, 1])
    seconds = api.get("experiments/1/curves?against=seconds")[0]["seeds"][0]["x"]
    assert 0 < seconds[0] < seconds[-1] and seconds == sorted(seconds)
    assert api.client.get("/api/experiments/1/trials.csv").content.count(b"\n") == 5


def test_a_trials_phases_answer_as_a_stages_do(api, finished):
    where = f"trial={TRIAL}&stage_id=4&phase=ppo"
    assert api.get(f"stages/4/ppo/history?trial={TRIAL}")["episode"] == 1
    (parent,) = api.get(f"stages/4/ppo/run?trial={TRIAL}")["ancestry"]
    assert (parent["name"], parent["present"]) == ("experiments/1/v1-s1/4/bc/000000002", True)
    best, _ = api.get(f"checkpoints?{where}")
    job = api.post(f"checkpoints/{best['id']}/rollouts?{where}")
    run_launch(queued(ManualGamesJob.of_id(job["job_id"])))
    games = api.get(f"rollouts?{where}&source=manual")
    assert [game["trial"] for game in games] == [TRIAL] * 10
    assert api.get(f"rollouts/{games[0]['rollout_id']}?{where}&source=manual")["rollout"]["steps"]
    assert api.get("checkpoints") == []
    assert f"{TRIAL}/4/ppo/best" in {one["name"] for one in api.get("policies")}
    for model in ("stages/experiment", "stages/phase", "stages/checkpoint", "rollouts/rollout"):
        page = api.client.get(f"/admin/{model}/").text
        assert "v2-s1" in page or "&lt;b&gt;lr" in page
    assert api.refusal("get", "checkpoints?trial=../stages")[2] == "unknown_trial"


def test_an_estimate_counts_shared_phases_once_and_makes_no_experiment(api, data_dir):
    asked = api.post("experiments/estimates", **GRID)
    assert (asked["trials"], asked["phases"], asked["seconds"]) == (4, 6, None)
    run_launch(queued(EstimateJob.of_id(asked["id"])))
    assert api.get(f"experiments/estimates/{asked['id']}")["seconds"] > 6
    assert not (data_dir / "experiments").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"name": " "},
        {"sizes": [3]},
        {"vary": {"ppo.lr": []}},
        {"vary": [1]},
        {"settings": {"x": 1}},
        {"inherit": __file__},
        {"over": {"ppo.lr": "2..1"}},
        {"vary": {"ppo.lr": [[1]]}},
        {"seed": 1},
    ],
)
def test_a_bad_request_makes_nothing(api, change, data_dir):
    assert api.refusal("post", "experiments", ASKED | change)[:2] == (400, 4004)
    assert not (data_dir / "experiments").exists()


def test_a_stages_start_takes_settings_that_the_catalogue_describes(api):
    rate = next(one for one in api.get("settings") if one["key"] == "bc.lr")
    assert (rate["kind"], rate["at_least"]) == ("number", 0)
    assert api.refusal("post", "stages/10/bc/start", {"settings": {"bc.lr": -1}})[2] == "bad_setting"
    api.post("stages/10/bc/start", recipe="fast", seed=4, settings={"bc.lr": "1e-2"})
    run = read_run(StagePhase(10, "bc"))
    assert (run.seed, run.settings.bc.lr) == (4, 0.01)
