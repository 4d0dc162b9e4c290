import io
import json

import pytest
from PIL import Image

from tests.snakeproj.api.test_comparisons import ask, play
from tests.support.html_files import unpacked
from training import pretrained


def test_a_game_downloads_as_a_gif_and_in_full(api):
    game = "20/ppo/eval/best"
    [best] = (one for one in api.get("rollouts?stage_id=20&phase=ppo&source=eval") if one["is_best"])
    reply = api.client.get("/api/export/steps", {"game": game})
    assert reply.streaming
    assert reply.headers["Content-Disposition"] == 'attachment; filename="snake-20-ppo-eval-best.json"'
    full = json.loads(reply.getvalue())
    assert (full["meta"]["rollout_id"], len(full["steps"])) == (best["rollout_id"], best["steps"])

    short = min(api.get("rollouts?stage_id=30&source=eval"), key=lambda one: one["steps"])
    asked = {"game": f"30/bc/eval/{short['rollout_id']}", "theme": "dark"}
    reply = api.client.get("/api/export/gif", asked, headers={"Accept": "image/gif"})
    picture = Image.open(io.BytesIO(reply.content))
    assert (reply.headers["Content-Type"], picture.n_frames) == ("image/gif", short["steps"] + 1)
    assert max(picture.convert("RGB").getpixel((0, 0))) < 50


def test_a_pretrained_policys_game_has_a_name_too(api):
    full = json.loads(api.client.get("/api/export/steps", {"game": "pretrained:10"}).getvalue())
    assert (
        len(full["steps"])
        == json.loads(pretrained.find("pretrained:10").game.read_text())["summary"]["steps"]
    )


def test_so_has_each_game_of_a_comparison(api):
    comparison = ask(api, "teacher:tree", "teacher:cycle", games=3)
    result = play(api, comparison)["result"]
    full = json.loads(api.client.get("/api/export/steps", {"game": f"compare/{comparison}/1/2"}).getvalue())
    assert (full["meta"]["seed"], len(full["steps"])) == (
        result["seeds"][2],
        result["outcomes"][1]["steps"][2],
    )
    short = api.client.get("/api/export/trace", {"game": f"compare/{comparison}/1/2"})
    assert short.json() == full | {"steps": []}
    assert f"snake-teacher-cycle-compare-{comparison}-1-2.json" in short.headers["Content-Disposition"]


def test_a_comparisons_page_holds_what_its_routes_give(api):
    comparison = ask(api, "teacher:tree", "bot:greedy", seed=5, start_length=4, move_seconds=0.25)
    assert api.refusal("get", f"comparisons/{comparison}/result.html")[2] == "missing_file"
    result = play(api, comparison)["result"]
    reply = api.client.get(f"/api/comparisons/{comparison}/result.html")
    assert reply.headers["Content-Disposition"].startswith("attachment")
    contents = unpacked(reply.text)
    assert contents["command"].endswith(
        " compare teacher:tree bot:greedy --size 6 --games 12 --seed 5 --move-seconds 0.25 --start-length 4"
    )
    assert contents["replies"][f"/api/comparisons/{comparison}"]["result"]["scores"] == result["scores"]
    games = {path: packed["rollout"] for path, packed in contents["replies"].items() if "/games/" in path}
    assert {game["meta"]["policy"] for game in games.values()} == {"teacher:tree", "bot:greedy"}
    assert all(
        game["trace"] == api.client.get(path).json()["rollout"]["trace"] for path, game in games.items()
    )


@pytest.mark.parametrize("route", ["gif", "html", "trace", "steps"])
def test_a_name_is_never_a_path(api, data_dir, route):
    real_file = next(data_dir.rglob("rollout_*.json"))
    reasons = {
        str(real_file): "bad_game",
        str(real_file.relative_to(data_dir)): "bad_game",
        "10/ppo/eval/000000999-1": "unknown_rollout",
        "30/ppo/eval/best": "unknown_rollout",
        "11/ppo/eval/best": "unknown_stage",
        "pretrained:../10": "bad_policy",
        "compare/../0/0": "unknown_comparison",
    }
    assert {name: api.refusal("get", f"export/{route}?game={name}")[2] for name in reasons} == reasons
