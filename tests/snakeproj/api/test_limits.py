"""Bad or huge input is refused before anything is written, and a damaged item takes no list down."""

import json
import os
import signal

import pytest

from rollouts.export import full_form
from stages.formats.curriculum import StagePhase
from tests.snakeproj.api.conftest import Api
from tests.snakeproj.api.test_comparisons import ask
from tests.support.commands import findings, run, succeed
from tests.support.folders import edit_json, names
from tests.support.scripted import finish

ALIASES = ", ".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(9))
OPTIONS = {
    "nested more than 16 deep": "{a: " * 400 + "1" + "}" * 400,
    "may hold only text": '{a: "\\ud800"}',
    "numbers up to 2^53": "{a: " + "9" * 23 + "}",
    "over 10,000 values": f"{{a0: &a0 1, {ALIASES}}}",
    "with each alias written out": "&a {a: *a}",
    "character that does not exist": '{a: "\\UFFFFFFFF"}',
}
CONFIGS = {cause: f"rl_loop: {{environment: {{options: {it}}}}}" for cause, it in OPTIONS.items()}
CONFIGS["more than 16 deep"] = "[" * 30_000


@pytest.mark.parametrize("cause", CONFIGS)
def test_yaml_past_a_limit_is_refused_wherever_it_comes_in(cause, tmp_path, data_dir, monkeypatch):
    api, file = Api(), tmp_path / "loop.yaml"
    file.write_text(CONFIGS[cause])
    assert api.refusal("post", "evolve", {"env": "Taxi", "config": CONFIGS[cause]})[2] == "bad_setting"
    assert cause in api.message
    assert cause in run("evolve --env Taxi --config", file).refusal
    monkeypatch.setenv("SNAKE_CONFIG", str(file))
    assert str(file) in run("stage list").refusal
    assert not data_dir.exists()


def test_a_settings_file_of_over_64_kb_is_refused(tmp_path):
    (tmp_path / "loop.yaml").write_text("# a comment\n" * 6000)
    assert "is over 64 KB" in run("evolve --env Taxi --config", tmp_path / "loop.yaml").refusal


@pytest.mark.parametrize("value", ["[" * 400 + "]" * 400, '"\\ud800"', "9" * 23, "1e999"])
@pytest.mark.parametrize("field", ["env", "seed", "policy"])
def test_json_past_a_limit_is_refused(client, data_dir, field, value):
    body = json.dumps({"env": "Taxi"} | {field: "?"}).replace('"?"', value)
    reply = client.post("/api/evolve", body, "application/json")
    assert (reply.status_code, reply.json()["error"]["code"], data_dir.exists()) == (400, 4004, False)


@pytest.mark.parametrize("command", ["evaluate teacher:tree", "compare teacher:tree teacher:cycle"])
def test_more_games_than_memory_holds_are_refused_by_name(command):
    assert "--games: must be a whole number, from 1 to 100000" in run(command, "--games", 10**7).refusal


def test_a_wrong_type_in_a_checkpoint_index_takes_no_list_down(script):
    finish()
    api, lists = Api(), ("checkpoints", "policies", "rollouts")
    before = [api.get(path) for path in lists]
    index = StagePhase(10, "ppo").checkpoints / "index.json"
    edit_json(index, lambda stored: stored["latest"][0].update(games="x"))
    assert [api.get(path) for path in lists] == before
    assert ["stages/10/ppo/checkpoints/index.json" in it for it in findings("doctor", "problem")] == [True]


def test_a_wrong_type_in_a_comparison_affects_only_that_one(data_dir):
    api = Api()
    whole, broken = (ask(api, "teacher:tree", "teacher:cycle") for _ in range(2))
    api.post(f"comparisons/{broken}/cancel")
    path = data_dir / "comparisons" / broken / "comparison.json"
    edit_json(path, lambda stored: stored.update(players=["x", stored["players"][1]]))
    assert [one["id"] for one in api.get("comparisons")] == [whole]
    assert api.refusal("get", f"comparisons/{broken}") == (404, 4002, "damaged_file")
    [problem] = findings("doctor", "problem")
    assert f"{broken}/comparison.json is damaged: 'players'" in problem
    assert [one["id"] for one in api.post(f"comparisons/{broken}/remove")] == [whole]


def test_an_export_of_steps_states_its_size_first(tmp_path):
    stated = Api().get("export/size?game=pretrained:10")
    result = succeed("export pretrained:10 --json --steps", tmp_path / "game.json")
    assert stated == {"steps_bytes": pytest.approx(result.document["bytes"], rel=0.05), "is_large": False}
    assert result.err == f"Writing about {stated['steps_bytes'] / 1e3:.1f} kB.\n"


def test_a_large_export_of_steps_must_be_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(full_form, "LARGE_BYTES", 10**5)
    api, command = Api(), ("export pretrained:10 --steps", tmp_path / "game.json")
    assert api.refusal("get", "export/steps?game=pretrained:10") == (400, 4004, "export_too_large")
    assert "over 100.0 kB: give --allow-large" in run(*command).refusal
    assert names(tmp_path) == []
    succeed(*command, "--allow-large")
    download = api.client.get("/api/export/steps?game=pretrained:10&allow_large=true")
    assert download.getvalue() == (tmp_path / "game.json").read_bytes()


def test_an_export_that_is_ended_leaves_no_draft(tmp_path, monkeypatch):
    def ended_midway(game):
        yield b"{"
        drafts.extend(names(tmp_path))
        assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL  # or it would end the tests
        os.kill(os.getpid(), signal.SIGTERM)
        yield b"}"

    drafts = []
    monkeypatch.setattr("snakeproj.management.commands.export.full_form", ended_midway)
    assert run("export pretrained:10 --steps", tmp_path / "game.json").refusal == 128 + signal.SIGTERM
    assert (len(drafts), names(tmp_path)) == (1, [])
