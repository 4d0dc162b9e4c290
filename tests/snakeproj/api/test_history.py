import csv
import json
import shlex
from pathlib import Path
from unittest import mock

import pytest

from stages.formats.checkpoints import eval_curve
from stages.formats.curriculum import StagePhase
from stages.storage import lines as stored_lines
from tests.snakeproj.api.conftest import Api
from tests.support.commands import succeed
from tests.support.folders import edit_json, raw_lines, use_data_dir
from tests.support.scripted import finish, train
from training.policies.checkpoints import read_checkpoint
from training.runs.kinds import stage as controls
from training.runs.phase.planning import StartOptions

BC, PPO = StagePhase(10, "bc"), StagePhase(10, "ppo")


@pytest.fixture
def api(script):
    return Api()


def series(api, query=""):
    return {one["name"]: one for one in api.get(f"stages/10/bc/history{query}")["series"]}


def download(api, path):
    reply = api.client.get(f"/api/{path}", headers={"Accept": "application/x-anything"})
    assert reply.status_code == 200
    return reply.getvalue(), reply.headers["Content-Disposition"]


def table(api):
    return list(csv.DictReader(download(api, "stages/10/bc/history.csv")[0].decode().splitlines()))


def append_lines(lines):
    with BC.metrics.open("a") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)


def test_the_curves_hold_every_episode_and_every_eval(api):
    train(2)
    shown = series(api)
    assert shown["bc_loss"]["episodes"] == [1, 2, 3, 4]
    assert shown["bc_loss"]["values"] == [line["bc_loss"] for line in raw_lines(BC)]
    assert (shown["coverage"]["episodes"], shown["coverage"]["values"]) == ([0, 2, 4], [0.02, 0.04, 0.06])
    assert {name for name, one in shown.items() if one["group"] == "training"} == {
        *("bc_loss", "step_count", "env_steps")
    }
    assert (shown["eval_steps"]["values"], shown["win_rate"]["values"]) == ([5, 7, 9], [0, 0, 0])


def test_the_steps_of_a_win_are_charted_and_older_evals_have_them_if_all_were_won(api):
    train(3)
    none, some, older_some, older_all = map(json.loads, BC.eval_history.read_text().splitlines())
    some |= {"wins": 2, "steps_to_win": 900}
    older_some |= {"wins": 4}
    older_all |= {"wins": 5, "step_count": 800}
    scores = "".join(json.dumps(score) + "\n" for score in (none, some, older_some, older_all))
    BC.eval_history.write_text(scores)
    points = [(point["episode"], point.get("steps_to_win")) for point in api.get("stages/10")["evals"]["bc"]]
    assert points == [(0, None), (2, 900), (4, None), (6, 800)]
    curve = series(api)["steps_to_win"]
    assert (curve["episodes"], curve["values"]) == ([2, 6], [900, 800])


def test_a_stages_evals_are_thinned_but_keep_the_first_and_the_last(api):
    train(9)
    assert [score.episode for score in eval_curve(BC, most=4)] == [0, 8, 16, 18]
    api.post("stages/10/reset")
    assert api.get("stages/10")["evals"] == {"bc": [], "ppo": []}


def test_a_long_run_is_thinned_with_its_spikes_and_a_poll_reads_only_new_lines(api):
    train(0)
    spikes = {777: 50.0, 12_345: -3.0, 19_000: 9.0}
    append_lines({"episode": one, "kl": spikes.get(one, 1 / one)} for one in range(1, 20_001))
    kl = series(api, "?points=100")["kl"]
    assert (kl["count"], len(kl["values"]) <= 100) == (20_000, True)
    assert spikes.items() <= dict(zip(kl["episodes"], kl["values"], strict=True)).items()
    append_lines([{"episode": 20_001, "kl": 0.5}])
    with mock.patch.object(stored_lines, "parse", wraps=stored_lines.parse) as parse:
        assert series(api)["kl"]["episodes"][-1] == 20_001
    assert parse.call_count == 1
    assert len(table(api)) == 20_002


def test_the_curves_follow_a_resume_that_drops_lines_and_a_reset(api):
    train(1)
    append_lines({"episode": one, "bc_loss": 99} for one in (3, 4))
    assert series(api)["bc_loss"]["values"] == [1, 1 / 2, 99, 99]
    train(2)
    assert series(api)["bc_loss"]["values"] == [1 / one for one in range(1, 7)]
    controls.reset(10)
    assert series(api) == {}
    train(1)
    assert series(api)["bc_loss"]["episodes"] == [1, 2]


def test_torn_lines_and_a_save_that_does_not_count_yet_are_left_out(api):
    train(1)
    with BC.metrics.open("a") as file:
        file.write(
            '{"episode": 3, "bc_l\n{"episode": 4, "bc_loss": 9, "eval": {}}\n{"episode": 5, "bc_loss": 9}'
        )
    with BC.eval_history.open("a") as file:
        file.write('{"episode": 4, "coverage": 1}\n')
    assert (series(api)["bc_loss"]["episodes"], series(api)["coverage"]["episodes"]) == ([1, 2], [0, 2])
    assert [row["episode"] for row in table(api)] == ["0", "1", "2"]


def test_the_csv_has_a_row_for_each_episode_and_nothing_that_a_spreadsheet_would_run(api):
    train(1)
    append_lines([{"episode": 3, "partial": True, "bc_loss": "=1+1", "=cmd()": 1, "timestamp_ms": "@x"}])
    rows = table(api)
    assert [(row["coverage"], row["bc_loss"], row["partial"]) for row in rows] == [
        ("0.02", "", "0"),
        ("", "1.0", "0"),
        ("0.04", "0.5", "0"),
        ("", "", "1"),
    ]
    assert not set(download(api, "stages/10/bc/history.csv")[0].decode()) & set("=@")


def test_a_run_shows_its_settings_and_hands_out_its_files(api):
    finish(phases=["bc"])
    train(2, phase="ppo", options=StartOptions(seed=7, flags={"ppo.lr": 0.5}))
    train(1, phase="ppo")
    run = api.get("stages/10/ppo/run")
    assert (run["seed"], run["device"], run["rounds"], run["unbroken_rounds"]) == (7, "cpu", 3, 2)
    assert [(one["key"], one["value"]) for one in run["settings"] if one["value"] != one["default"]] == [
        ("ppo.lr", "0.5")
    ]
    assert {"python", "torch"} < set(run["versions"])
    for name, stored in (("run.json", PPO.run), ("parent.pt", PPO.parent_weights)):
        saved_as = f"snake-10-ppo-{name}"
        assert download(api, f"stages/10/ppo/{name}") == (
            stored.read_bytes(),
            f'attachment; filename="{saved_as}"',
        )
    assert read_checkpoint(PPO.parent_weights)["counters"]["episode"] == 2


def test_the_commands_that_it_offers_run_as_pasted(api, tmp_path):
    use_data_dir(tmp_path / "my 数据; $x")
    finish()
    logdir = shlex.split(api.get("stages/10/ppo/history")["tensorboard_command"])[-1]
    assert len(list(Path(logdir).rglob("*tfevents*"))) == 2
    variable, *command = shlex.split(api.get("stages/10/ppo/run")["repeat_command"])
    assert command[:3] == ["uv", "run", "manage.py"]
    use_data_dir(tmp_path / variable.removeprefix("SNAKE_DATA_DIR="))
    succeed("", *command[3:])
    assert api.get("stages/10/ppo/run")["repeat_of"]["matched"] is True


def ancestry(api):
    return [(one["name"], one["present"]) for one in api.get("stages/20/ppo/run")["ancestry"]]


def test_the_ancestry_outlives_the_reset_of_every_ancestor_stage(api):
    finish()
    finish(20, ["bc"])
    train(0, 20, "ppo")
    names = ["20/bc/000000002", "10/ppo/000000001", "10/bc/000000002"]
    assert ancestry(api) == list(zip(names, [True, True, True], strict=True))
    for _ in range(2):
        controls.reopen(10)
        controls.reset(10)
    finish()
    assert ancestry(api) == list(zip(names, [True, False, False], strict=True))


def test_the_ancestry_of_a_run_that_recorded_none_is_read_from_the_folders(api):
    finish()
    finish(20)
    for folder in (PPO, StagePhase(20, "bc"), StagePhase(20, "ppo")):
        edit_json(folder.run, lambda run: [run.pop(name) for name in ("ancestors", "threads", "unbroken")])
    assert [name for name, _ in ancestry(api)] == ["20/bc/000000002", "10/ppo/000000001", "10/bc/000000002"]


@pytest.mark.parametrize("parent", ["pretrained:20", "copy"])
def test_a_shipped_policy_and_its_ancestors_are_marked_as_shipped(api, parent):
    succeed("pin add pretrained:20 copy")
    train(0, options=StartOptions(inherit=parent))
    controls.complete(10)
    train(0, phase="ppo")
    own, *others = [ancestor["shipped"] for ancestor in api.get("stages/10/ppo/run")["ancestry"]]
    assert (own, set(others)) == (False, {True})
    assert len(others) > 1


def test_what_is_not_there_is_refused_with_its_reason(api):
    for route in ("run", "run.json", "parent.pt", "history.csv"):
        assert api.refusal("get", f"stages/10/bc/{route}") == (404, 4002, "not_started")
    assert api.refusal("get", "stages/11/bc/history")[2] == "unknown_stage"
    assert api.refusal("get", "stages/10/bc/history?points=3")[0] == 400
    train(0)
    assert api.refusal("get", "stages/10/bc/parent.pt")[2] == "missing_file"
    edit_json(BC.run, lambda run: run.update(unbroken={"rounds": "many"}))
    assert api.refusal("get", "stages/10/bc/run.json")[2] == "damaged_file"
