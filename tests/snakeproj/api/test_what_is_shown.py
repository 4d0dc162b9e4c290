"""What is announced is on disk, and an action applies to what was shown."""

import re
import shutil

import pytest

from rollouts.stored import manual
from stages.errors import TrainingFailed
from stages.formats.curriculum import StagePhase
from stages.formats.pins import PinFolder
from stages.formats.rl_loop import LoopFolder, LoopStats
from stages.storage import records
from stages.storage.headers import plain_values
from tests.snakeproj.api.conftest import Api
from tests.snakeproj.api.test_comparisons import ask
from tests.snakeproj.api.test_evolve import FIRST, TINY
from tests.support.commands import run, succeed
from tests.support.folders import DAMAGES, episodes, use_data_dir
from tests.support.games import teacher_games
from tests.support.scripted import (
    in_background,
    launch,
    queued,
    run_launch,
    train,
    until_stopped,
    wait_until,
)
from tests.training.algorithms.rl_loop.environments import Corridor, settings_with
from training.algorithms.rl_loop.trainer import AgentTrainer
from training.runs.kinds import job
from training.runs.kinds.comparison import ComparisonJob
from training.runs.kinds.stage import probe
from training.runs.lifecycle import control
from training.runs.lifecycle.monitor import RunMonitor

BC = StagePhase(10, "bc")


@pytest.fixture
def bare_api():
    return Api()


def as_a_kill_leaves_it(data_dir):
    """No process holds the locks of a copy."""
    shutil.copytree(data_dir, data_dir.with_name("killed"), ignore=shutil.ignore_patterns(".*.tmp"))


def test_the_rl_loops_best_is_on_disk_before_it_is_announced(tmp_path, monkeypatch):
    folder, announced, write = LoopFolder(str(tmp_path / "run")), {}, records.write

    def watch(path, record, **options):
        if isinstance(record, LoopStats):
            announced.setdefault(record.best_episode, plain_values(folder.policy("best"))["episode"])
        write(path, record, **options)

    monkeypatch.setattr(records, "write", watch)
    rare_saves = {"training.max_episodes": 100, "training.eval_interval": 10, "training.save_interval": 1000}
    AgentTrainer(folder.root, env=Corridor(), settings=settings_with(rare_saves)).train()
    assert any(0 < episode < 100 for episode in announced)
    assert list(announced) == list(announced.values())


@pytest.mark.slow
def test_a_pin_of_the_rl_loops_best_has_its_score_and_the_start_outlives_its_name(api):
    start = api.post("pins", policy="30/bc/best", name="start")
    api.post("evolve", policy="start", config=TINY.replace("episodes: 4", "episodes: 0"))
    weights = PinFolder.named("start").weights.read_bytes()
    api.post("pins/start/remove")
    run_launch(queued(FIRST))
    stats, pin = api.get("evolve/1")["stats"], api.post("pins", policy="evolve/1/best", name="cured")
    assert (pin["episode"], pin["games"], pin["wins"]) == (0, 2, 2 * stats["best_held_out_rate"])
    assert api.post("pins", policy="evolve/1/start", name="again")["run_id"] == start["run_id"]
    assert PinFolder.named("again").weights.read_bytes() == weights


def store_manual_games(seed):
    manual.store_set(BC, BC.run_id(), "000000000", teacher_games(10, 4, 2, seed), 1)


@pytest.mark.parametrize("reset", [False, True])
def test_a_game_whose_id_another_has_taken_is_refused_wherever_it_is_asked_for(bare_api, script, reset):
    def requests(created_at_ms):
        where = f"stage_id=10&phase=bc&source=manual&created_at_ms={created_at_ms}"
        named = f"game=10/bc/manual/000000000-1&created_at_ms={created_at_ms}"
        reads = [
            f"rollouts/000000000-1?{where}",
            *(f"export/{it}?{named}" for it in ("gif", "steps", "size")),
        ]
        return reads, f"rollouts/000000000-1/explanation?{where}"

    train(0)
    store_manual_games(0)
    reads, explain = requests(bare_api.get("rollouts?source=manual")[0]["created_at_ms"])
    assert [bare_api.client.get(f"/api/{path}").status_code for path in reads] == [200] * 4
    assert bare_api.refusal("post", explain)[2] == "not_lost"
    if reset:
        bare_api.post("stages/10/reset")
        train(0)
    store_manual_games(2)
    refusals = {bare_api.refusal("post", explain), *(bare_api.refusal("get", path) for path in reads)}
    assert refusals == {(409, 4001, "rollout_replaced")}
    assert bare_api.get(reads[0].partition("&created")[0])["rollout"]["meta"]["seed"] == 2


def test_a_cancelled_comparison_stays_cancelled_once_its_job_is_forgotten(bare_api, monkeypatch):
    monkeypatch.setattr(job, "JOBS_KEPT", 2)
    made = []
    for _ in range(4):
        made.append(ask(bare_api, "teacher:tree", "teacher:cycle"))
        bare_api.post(f"comparisons/{made[-1]}/cancel")
    assert ComparisonJob.find(made[0]) is None
    assert [one["error"]["reason"] for one in bare_api.get("comparisons")] == ["job_cancelled"] * 4


def test_a_crash_is_named_and_its_lost_episodes_are_not_counted_even_through_complete(
    bare_api, script, data_dir
):
    def kill_in_the_second_round(learner, monitor):
        if learner.counters.episode == 3:
            wait_until(lambda: BC.episodes_noted() == 3)
            as_a_kill_leaves_it(data_dir)

    def counts(stage):
        history, last = bare_api.get("stages/10/bc/history"), stage["metrics"]["bc"][-1]
        curves = {series["episodes"][-1] for series in history["series"]}
        shown = (stage["bc_episode"], stage["phases"]["bc"]["episode_count"], history["episode"])
        return {*shown, *curves, last["episode"], bare_api.get("stages")[0]["bc_episode"]}

    script.during_round = kill_in_the_second_round
    train(2)
    use_data_dir(data_dir.with_name("killed"))
    stage = bare_api.get("stages/10")
    assert (stage["probe"]["status"], stage["probe"]["lost_episodes"], counts(stage)) == ("crashed", 1, {2})
    assert {stage["actions"][name]["reason"] for name in ("resume", "complete", "reset")} == {"crashed"}
    assert re.search("crashed.*after the last save", succeed("stage show 10").out, re.DOTALL)
    assert bare_api.post("stages/10/pause")["probe"]["lost_episodes"] == 1
    assert (counts(bare_api.post("stages/10/complete")), episodes()) == ({2}, [1, 2])


def test_a_crashed_rl_loop_does_not_count_its_lost_episodes(bare_api, data_dir, monkeypatch):
    def kill_at_episode_six(monitor, activity, done, total):
        if (activity, done) == ("collecting", 6):
            as_a_kill_leaves_it(data_dir)

    def shown():
        one = bare_api.get("evolve/1")
        last = max(line["episode"] for line in one["metrics"] + one["questions"])
        return one["status"], one["lost_episodes"], one["stats"]["episodes"], last

    monkeypatch.setattr(RunMonitor, "report", kill_at_episode_six)
    bare_api.post("evolve", env="Taxi", config=TINY.replace("episodes: 4", "episodes: 8, save_interval: 4"))
    run_launch(queued(FIRST))
    use_data_dir(data_dir.with_name("killed"))
    assert shown() == ("crashed", 2, 4, 4)
    control.repair(FIRST)
    assert shown() == ("crashed", 2, 4, 4)


def test_a_run_whose_locks_are_deleted_pauses_with_its_weights_saved(script, data_dir):
    script.during_round = until_stopped
    with in_background(launch()) as running:
        wait_until(lambda: probe(10).activity == "training")
        deleted = (data_dir / ".run").rename(data_dir / "deleted")  # at once, unlike a walk over it
        shutil.rmtree(deleted)
        wait_until(running.done)
    with pytest.raises(TrainingFailed, match=r"\.run was deleted"):
        running.result()
    assert (BC.status(), ".run was deleted" in probe(10).last_error, episodes()) == ("paused", True, [1])


def test_the_history_says_as_far_as_which_episode_a_repeat_is_the_same(bare_api, script):
    script.during_round = lambda learner, monitor: learner.counters.episode == 4 and monitor.request_stop()
    for rounds in (9, 1):
        train(rounds)
        shown = bare_api.get("stages/10/bc/run")
        assert (shown["unbroken_rounds"], shown["unbroken_episode"]) == (2, 4)
    assert episodes()[-1] == 7


@pytest.mark.parametrize("damage", ["missing", "truncated"])
def test_a_pin_that_lost_its_weights_is_flagged(bare_api, damage):
    for name in ("whole", "lost"):
        bare_api.post("pins", policy="pretrained:10", name=name)
    DAMAGES[damage](PinFolder.named("lost").weights)
    assert {pin["name"]: pin["available"] for pin in bare_api.get("pins")} == {"whole": True, "lost": False}
    assert succeed("pin list").out.count("weights lost") == 1


def test_a_manual_game_that_is_cut_short_is_not_counted(bare_api, script):
    train(0)
    store_manual_games(0)
    DAMAGES["truncated"](next(BC.manual.glob("latest/*/rollouts/*-2.json")))
    assert {one["manual_rollout_count"] for one in bare_api.get("checkpoints")} == {1}


def test_an_unknown_parameter_is_refused_and_changes_nothing(bare_api):
    assert bare_api.refusal("post", "stages/30/remove", {"force": 1}) == (400, 4004, "bad_parameter")
    assert ("'force'" in bare_api.message, len(bare_api.get("stages"))) == (True, 3)
    slip = {"recipe": "fast", "sede": 3}
    assert bare_api.refusal("post", "stages/10/bc/start", slip) == (400, 4004, "bad_parameter")
    assert ("'sede'" in bare_api.message, bare_api.get("stages/10")["bc_status"]) == (True, "not_started")
    assert bare_api.refusal("get", "checkpoints?stage=10") == (400, 4004, "bad_parameter")


@pytest.mark.parametrize(("gain", "is_the_start"), [(-0.01, True), (0.01, False)])
def test_the_commands_say_when_the_best_is_only_the_starting_weights(script, gain, is_the_start):
    script.coverage = lambda episode: 0.5 + gain * episode
    for command in ("train --stage 10 --phase bc --recipe fast --rounds 1", "stage show 10"):
        assert ("(the starting weights)" in succeed(command).out) == is_the_start


def test_a_removed_rl_loop_run_is_gone_and_its_number_is_not_used_again(bare_api, data_dir):
    for number in (1, 2):
        assert bare_api.post("evolve", env="Taxi")["run"] == number
        assert "stop it first" in run("evolve --remove", number).refusal
        bare_api.post(f"evolve/{number}/stop")
    assert succeed("evolve --remove 2 --json").document == {"removed": 2}
    assert bare_api.post("evolve/1/remove") == []
    assert [path.name for path in (data_dir / "evolve").iterdir()] == ["index.json"]
    assert "no RL Loop run 2" in run("evolve --remove 2").refusal
    assert bare_api.post("evolve", env="Taxi")["run"] == 3


def test_an_environment_in_the_wrong_case_gets_a_hint(bare_api):
    assert bare_api.refusal("post", "evolve", {"env": "taxi"})[2] == "unsuitable_environment"
    assert bare_api.message.endswith("Did you mean Taxi?")
    assert "Taxi" in run("evolve --env taxi").refusal


def test_the_browsable_form_starts_a_comparison(bare_api):
    browser = {"Accept": "text/html", "Sec-Fetch-Site": "same-origin", "Origin": "http://testserver"}
    page = bare_api.client.get("/api/comparisons", headers=browser).text
    form = page[page.index('enctype="multipart/form-data"') :].partition("</form>")[0]
    fields = {
        name: value[1] if (value := re.search('value="(.*?)"', rest)) else ""
        for name, rest in re.findall(r'<input[^>]* name="(\w+)"([^>]*)>', form)
    }
    assert re.search('<textarea[^>]* name="policies"', form)
    typed = fields | {"policies": "teacher:tree\r\nteacher:cycle\r\n"}
    assert bare_api.client.post("/api/comparisons", typed, headers=browser).status_code == 202
    assert bare_api.get("comparisons")[0]["policies"] == ["teacher:tree", "teacher:cycle"]
