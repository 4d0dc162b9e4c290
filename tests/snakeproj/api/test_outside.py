"""Outside agents through the API: only as pins."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import training
from stages.errors import MissingData
from tests.snakeproj.api.conftest import Api
from tests.support.commands import succeed
from tests.support.scripted import queued, run_launch
from tests.system.serving import PATIENCE, wait_for
from training.runs.kinds.comparison import ComparisonFolder, ComparisonJob
from training.runs.kinds.explanation import ExplanationJob
from training.runs.kinds.play import GameJob


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mybot.py").write_text("open('ran', 'w')\nact = lambda states: ['S'] * len(states)")
    (tmp_path / "model.zip").write_text("")


@pytest.mark.parametrize(
    "name", ["mybot.py:act", "mybot.py", "mybot:act", "model.zip", "./model.zip", "cmd:touch ran", "."]
)
def test_no_request_can_name_code(bot, name, tmp_path):
    experiment = {"name": "a", "sizes": [4]}
    for path, body in [
        ("pins", {"policy": name, "name": "x"}),
        ("comparisons", {"policies": [name, "bot:greedy"]}),
        ("evolve", {"policy": name}),
        ("stages/10/bc/start", {"inherit": name}),
        ("stages/10/bc/start", {"settings": {"snake.teacher": name}}),
        ("experiments", experiment | {"vary": {"snake.teacher": ["tree", name]}}),
        ("experiments/estimates", experiment | {"settings": {"snake.teacher": name}}),
    ]:
        assert Api().refusal("post", path, body)[:2] == (400, 4004), path
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_pinned_bot_is_compared_replayed_explained_and_downloaded(bot, tmp_path):
    api = Api()
    succeed("pin add mybot.py:act mine")
    api.post("pins", policy="bot:greedy", name="baseline")
    assert {"mine", "baseline", "bot:random"} <= {one["name"] for one in api.get("policies")}
    route = "comparisons/" + (
        number := api.post("comparisons", policies=["mine", "baseline"], size=6, games=20)["id"]
    )
    (copy := tmp_path / "mine.pyz").write_bytes(api.client.get("/api/pins/mine/download").content)
    run_launch(queued(ComparisonJob.of_id(number)))
    assert [place["policy"] for place in api.get(route)["result"]["leaderboard"]] == [1, 0]
    assert api.client.get(f"/api/{route}/leaderboard.csv").text.splitlines()[1].startswith("1,baseline,20,")
    assert api.get(f"{route}/games/0/0")["rollout"]["meta"]["policy"] == "mine"

    api.post("pins/mine/remove")
    for policy, name in enumerate(["mine", "baseline"]):
        job = api.post(f"{route}/games/0/{policy}/explanation")["job"]["job_id"]
        assert api.post(f"{route}/games/0/{policy}/explanation")["job"]["job_id"] == job
        run_launch(queued(ExplanationJob.of_id(job)))
        found = api.get(f"explanations/{job}")["explanation"]
        assert found["policy"] == name and found["steps_tried"] > 0
        by_command = succeed(f"explain compare/{number}/{policy}/0 --json").document
        assert by_command["steps_tried"] == found["steps_tried"]
        assert by_command.get("decisive") == found.get("decisive")
        assert ("decisive" in found) == (name == "baseline")  # no one move saves a bot that never turns
    assert training.evaluate(copy, 6, 20)["end_reasons"] == {"wall": 20}


@pytest.mark.slow
def test_a_job_is_cancelled_in_the_middle_of_a_bots_load_or_move(bot, tmp_path):
    hang = f"os.chdir('{tmp_path}')\n"
    hang += "def hang(when):\n if os.path.exists(when): open('hanging', 'w'); time.sleep(999)"
    code = f"import os, time\n{hang}\nhang('load')\nact = lambda states: hang('move') or ['S'] * len(states)"
    (tmp_path / "mybot.py").write_text(code)
    succeed("pin add mybot.py mine")
    api, contest = Api(), {"policies": ["mine", "bot:greedy"], "size": 4, "games": 2, "move_seconds": 999}
    played = ComparisonJob.of_id(api.post("comparisons", **contest)["id"])
    run_launch(queued(played))
    why = f"comparisons/{played.id}/games/0/0/explanation"
    for when, job in [
        ("move", ExplanationJob.of_id(api.post(why)["job"]["job_id"])),
        ("move", ComparisonJob.of_id(api.post("comparisons", **contest)["id"])),
        ("load", GameJob.of_id(api.post("play/games", policy="mine", size=4)["id"])),
    ]:
        (tmp_path / when).touch()
        with ThreadPoolExecutor() as worker:
            outcome = worker.submit(run_launch, queued(job))
            wait_for((tmp_path / "hanging").exists, "the bot")
            api.post(f"jobs/{job.id}/cancel")
            assert outcome.exception(PATIENCE).reason == "job_cancelled"
        (tmp_path / "hanging").unlink()
    assert api.post(f"jobs/{played.id}/cancel")["status"] == "succeeded"
    assert api.refusal("post", f"jobs/{'0' * 32}/cancel", {})[:2] == (404, 4002)


def test_a_released_comparison_is_not_explained_by_todays_pretrained_weights():
    api = Api()
    number = api.post("comparisons", policies=["pretrained:vision-10", "bot:greedy"], size=5, games=5)["id"]
    run_launch(queued(ComparisonJob.of_id(number)))
    folder = ComparisonFolder.find(number)
    folder.kept_policy(0).file.unlink()  # release 0.1 kept none
    with pytest.raises(MissingData, match="now stands for other weights"):
        folder.player(0)
