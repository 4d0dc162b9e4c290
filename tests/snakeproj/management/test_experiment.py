"""`experiment`, with a scripted learner where the weights do not matter."""

import csv
import io
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from PIL import Image
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from torch import nn

from stages.errors import TrainingFailed
from stages.formats.experiments import ExperimentFolder, TrialPhase, every_trial_phase
from stages.formats.phase import MetricsLine
from stages.storage import lines
from tests.support.commands import findings, run, succeed
from tests.support.faults import FailingOperation, on_disk
from tests.support.folders import contents, edit_json, use_data_dir
from tests.support.scripted import train, wait_until
from training.algorithms.timing import Pace
from training.policies.checkpoints import read_checkpoint, weights_digest
from training.policies.names import find_policy
from training.registry import NETWORKS, Part
from training.runs.experiments.search import Searcher
from training.runs.kinds.experiment import ExperimentRun
from training.runs.lifecycle import slot
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES, overridden

pytestmark = pytest.mark.slow

MANAGE = Path(__file__).parents[3] / "manage.py"
TINY = (
    "snake.ranking_games=0 snake.device=cpu bc.episodes_per_train=2 bc.student_samples=64 bc.student_games=16"
    " bc.train_rollout_count=1 bc.eval_max_steps=40 ppo.episodes_per_train=1 ppo.rollout_steps=128"
    " ppo.minibatch_size=64 ppo.value_warmup_steps=128 ppo.eval_max_steps=40"
)
REAL = "--recipe fast " + " ".join(f"--set {setting}" for setting in TINY.split())
SEARCH = "experiment search lr --stage 4 --phase bc --recipe fast --games 2 --confirm-seeds 3"
RUN = "experiment run lr --stage 4 --recipe fast --rounds 1 --games 2"


def shown(name="lr"):
    return succeed("experiment show --json", name).document


def trials(document):
    return [trial for variant in document["variants"] for trial in variant["trials"]]


def digest(name):
    return weights_digest(read_checkpoint(find_policy(name).weights()))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_trial_reaches_the_weights_and_the_score_of_the_same_run_by_train(jobs, tmp_path):
    design = f"--stage 4,6 {REAL} --rounds 2"
    succeed(f"experiment run lr {design} --seeds 5 --vary ppo.lr=1e-4,3e-3 --games 7 --jobs {jobs}")
    slow, quick = trials(shown())
    theirs = [digest(one["last_policy"]) for one in (slow, quick)]
    scored = succeed(f"evaluate {quick['policy']} --games 7 --json").document
    assert quick["score"].items() <= scored.items()
    succeed(f"train {design} --seed 5 --set ppo.lr=3e-3")
    assert theirs[0] != digest("6/ppo/latest") == theirs[1]

    original = TrialPhase(quick["policy"].removesuffix("/best")).run
    use_data_dir(tmp_path / "fresh")
    assert succeed("train --json --from-run", original).document["repeat_of"]["matched"]


def test_a_kill_loses_at_most_a_round_and_the_same_command_resumes():
    line, bc = (
        f"experiment run lr --stage 4 {REAL} --phase bc --rounds 25 --games 2",
        "experiments/1/v1-s0/4/bc",
    )
    with subprocess.Popen([sys.executable, MANAGE, *line.split()], stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: process.poll() is not None or TrialPhase(bc).episodes_noted() >= 5)
            assert "only one may" in run("train --stage 4").refusal
        finally:
            process.kill()
    before = list(lines.read(TrialPhase(bc).metrics, MetricsLine))
    assert shown()["status"] == "crashed"
    assert succeed(f"{line} --json").document["status"] == "completed"
    after = list(lines.read(TrialPhase(bc).metrics, MetricsLine))
    assert [one.episode for one in after] == list(range(1, 51))
    assert after[: len(before) - 2] == before[:-2]
    assert findings("doctor", "problem") == []


def test_variants_that_differ_only_in_ppo_share_each_seeds_bc_and_no_stage_is_touched(script, data_dir):
    succeed(f"{RUN} --seeds 0,1 --vary ppo.lr=1e-4,6e-4 --vary bc.lr=0.1,0.2")
    opened = [(it["spec"].phase, it["spec"].seed, it["spec"].settings.bc.lr) for it in script.opened]
    each = [(seed, lr) for seed in (0, 1) for lr in (0.1, 0.2)]
    assert sorted(opened) == sorted([("bc", *it) for it in each] + 2 * [("ppo", *it) for it in each])
    assert not (data_dir / "stages").exists()
    document = shown()
    assert [variant["settings"] for variant in document["variants"]][1] == {"ppo.lr": 1e-4, "bc.lr": 0.2}
    assert {trial["status"] for trial in trials(document)} == {"completed"}
    assert set(document["variants"][0]["win_rate"]) >= {"mean", "interval"}
    assert document["verdict"]["key"] == "too_few_seeds"


def test_seeds_and_values_can_be_added_and_anything_else_is_refused(script, data_dir):
    succeed(f"{RUN} --vary ppo.lr=1e-4")
    before = contents(data_dir / "experiments")
    for other in ("--set bc.lr=0.1 --vary ppo.lr=1e-4", "--vary ppo.clip=0.1", "--games 3", "--phase bc"):
        assert "exists, and" in run(f"{RUN} {other}").refusal
    assert contents(data_dir / "experiments") == before
    succeed(f"{RUN} --vary ppo.lr=0.0001")
    assert len(script.opened) == 2
    succeed("experiment run LR --seeds 1 --vary ppo.lr=1e-3")
    assert [len(variant["trials"]) for variant in shown()["variants"]] == [2, 2]
    assert len(script.opened) == 6


@pytest.mark.parametrize(
    ("line", "first", "then"),
    [
        ("run lr --seeds 0,1 --vary ppo.lr=1,2", "(6 phases) takes about 6 hours", "--seeds 2"),
        ("search lr --over bc.lr=0.1..1 --trials 2 --confirm-seeds 3", "(16 phases)", "--trials 3"),
    ],
)
def test_the_time_is_told_before_any_trial_and_counts_only_what_is_left(script, line, first, then):
    script.pace = Pace(round_seconds=3600)
    said = succeed(f"experiment {line} --stage 4 --recipe fast --rounds 1 --games 2").err.splitlines()
    assert first in said[1]
    action = line.split()[0]
    left = {"run": "(3 phases)", "search": "(2 phases)"}[action]
    assert left in succeed(f"experiment {action} lr {then}").err.splitlines()[1]


def test_an_estimate_that_is_slow_to_make_gives_a_lower_bound_first(script, monkeypatch):
    monkeypatch.setattr("training.runs.experiments.workload.PATIENCE_SECONDS", -1)
    script.pace = Pace(round_seconds=10)
    said = succeed(f"{RUN} --vary bc.batch_size=8,16").err.splitlines()
    assert "at least 20 s" in said[1]
    assert "(4 phases) takes about 40 s" in said[2]


def test_a_resume_refuses_another_recipe_and_fewer_trials(script):
    succeed("experiment search lr --stage 4 --phase bc --rounds 0 --games 2 --over bc.lr=0.1..1 --trials 2")
    assert "recipe was vision, now fast" in run("experiment search lr --recipe fast").refusal
    assert "trials was 2, now 1" in run("experiment search lr --trials 1").refusal
    succeed("experiment search lr --recipe vision --trials 2")


def test_a_stop_pauses_and_a_resume_goes_on_from_there(script):
    def stop(learner, monitor):
        if (learner.spec.phase, learner.counters.rounds) == ("ppo", 1) and len(script.opened) == 2:
            succeed("experiment stop lr")
            wait_until(monitor.stop_requested)

    script.during_round = stop
    line = "experiment run lr --stage 4 --recipe fast --games 2 --seeds 0,1 --json"
    paused = succeed(line).document
    assert (paused["status"], [one["status"] for one in trials(paused)]) == ("paused", ["paused", "pending"])
    assert not slot.is_busy()
    assert succeed(line).document["status"] == "completed"
    assert script.opened[2]["resume"] is not None


def test_a_trial_that_fails_is_shown_as_failed_and_the_rest_go_on(script):
    def diverge(learner, monitor):
        if learner.spec.settings.bc.lr == 9:
            raise TrainingFailed("diverged", "Too high.")

    script.during_round = diverge
    assert "1 of 1 trials, training failed" in succeed(f"{RUN} --vary bc.lr=9,0.1").out
    failed, sound = trials(shown())
    assert (failed["status"], failed["error"]["message"], failed["score"]) == ("failed", "Too high.", None)
    assert sound["status"] == "completed"
    verdict = shown()["verdict"]
    assert (verdict["key"], shown()["trials_to_retry"]) == ("one_scored", 0)
    assert "Only bc.lr=0.1 has been scored" in verdict["text"]
    assert "For bc.lr=9.0, 1 of its 1 trials failed" in verdict["text"]
    assert trials(succeed("experiment run lr --json").document)[0] == failed


def test_a_trial_that_failed_by_a_typo_in_a_plug_in_is_tried_again(monkeypatch):
    def run_with(build, line):
        monkeypatch.setitem(NETWORKS, "mine", Part("network", "mine", build))
        return succeed(f"experiment run lr {line}").out

    run_with(nn.Flatten, f"--stage 4 {REAL} --phase bc --rounds 0 --games 2 --set snake.network=mine")
    assert "tries 1 of the failed again" in run_with(lambda: nn.Flaten(), "--seeds 1")
    run_with(nn.Flatten, "")
    assert [trial["status"] for trial in trials(shown())] == ["completed"] * 2


def test_later_trials_keep_the_settings_of_a_recipe_that_has_been_retuned(script, monkeypatch):
    succeed(f"{RUN} --stage 4,12 --vary ppo.lr=1e-4")
    retuned = {"bc.lr": 0.5, "ppo.clip": 0.5, "snake.teacher": "cycle", "snake.ranking_games": 7}
    monkeypatch.setitem(RECIPES, "fast", overridden("fast", retuned | {"ppo.budget_rounds": 99}))
    succeed("experiment run lr --seeds 1 --vary ppo.lr=1e-3")
    found = defaultdict(set)
    for spec in (opened["spec"] for opened in script.opened):
        found[spec.size, spec.phase].add(PHASE_SETTINGS.apply({"ppo.lr": 0.0}, spec.settings))
    assert [len(settings) for settings in found.values()] == [1] * 4
    assert {opened["spec"].settings.ppo.lr for opened in script.opened} >= {1e-4, 1e-3}


def test_a_pin_with_a_comma_in_its_name_can_be_varied(script):
    succeed("pin add pretrained:10 a,b")
    succeed(f'{RUN} --phase bc --vary inherit=none,"a,b"')
    assert shown()["vary"] == {"inherit": ["none", "a,b"]}


def test_an_experiment_is_shown_though_what_it_varied_is_gone(script):
    succeed(f"{SEARCH} --rounds 0 --trials 1 --over bc.lr=0.1,0.2")

    def as_released(record):
        record["search"]["over"] = {"snake.budgets": "fast,fast2"}
        record["variants"][0]["settings"] = record["environment"] = {"snake.budgets": "fast"}

    edit_json(ExperimentFolder.of_id(1).record, as_released)
    assert "snake.budgets=fast" in succeed("experiment show lr").out


def test_a_name_is_never_taken_for_another_experiments_number(script):
    succeed(RUN)
    for name in ("1", "７"):
        assert "cannot be a number" in run(RUN.replace(" lr ", f" {name} ")).refusal
    succeed(RUN.replace(" lr ", " other "))
    edit_json(ExperimentFolder.of_id(2).record, lambda record: record.update(name="1"))
    for action in ("remove", "run", "show"):
        assert "name of Experiment 2, and the number of Experiment 1" in run(f"experiment {action} 1").refusal
    succeed("experiment remove 2")
    assert shown("1")["name"] == "lr"


@pytest.mark.parametrize("action", [f"{RUN} --rounds 0 --inherit pretrained:10", "experiment remove lr"])
def test_a_kill_leaves_a_whole_experiment_or_none(script, action, tmp_path):
    for number in range(1, 9):
        use_data_dir(tmp_path / str(number))
        if "remove" in action:
            succeed(f"{RUN} --phase bc")
        with on_disk(FailingOperation(number, crash=True)):
            run(action)
        for listed in succeed("experiment list --json").document:
            assert listed["design"]
            assert "remove" not in action or listed["status"] == "completed"


def test_a_best_that_is_only_the_start_is_said_to_be(script):
    script.coverage = lambda episode: 1 / (episode + 1)
    assert "(the starting weights)" in succeed(RUN).out
    (trial,) = trials(shown())
    assert (trial["best_is_start"], trial["best_episode"], trial["last_episode"]) == (True, 0, 1)


def test_the_phase_and_the_parent_can_be_varied_and_a_parent_outlives_its_name(script):
    train(1)
    succeed("pin add 10/bc/best mine")
    succeed(f"{RUN} --vary phase=ppo,both --vary inherit=none,mine")
    succeed("pin remove mine")
    del script.opened[:]
    succeed("experiment run lr --seeds 1")
    starts = [(one["spec"].phase, one["parent"] is not None) for one in script.opened]
    assert starts == [
        ("ppo", False),
        ("ppo", True),
        ("bc", False),
        ("ppo", True),
        ("bc", True),
        ("ppo", True),
    ]


def test_a_trials_policies_and_games_have_names_that_the_commands_take(script, tmp_path):
    succeed(RUN)
    phase = "experiments/1/v1-s0/4/ppo"
    assert succeed(f"pin add {phase}/best kept --json").document["source"] == f"{phase}/best"
    succeed(f"compare {phase}/best {phase}/latest --games 2")
    succeed(f"export {phase}/eval/best --gif", tmp_path / "game.gif")
    succeed(f"train --stage 4 --phase bc --rounds 0 --inherit {phase}/best")
    (TrialPhase(phase).root / "mine.txt").write_text("mine")
    succeed("experiment remove lr")
    assert succeed("experiment list --json").document == []
    assert [path.name for path in ExperimentFolder.of_id(1).root.rglob("*.*")] == ["mine.txt"]
    assert succeed(f"{RUN} --json").document["number"] == 2
    assert "no experiment 1" in run(f"evaluate {phase}/best").refusal


def test_a_name_stays_text_in_the_csv_the_plot_and_tensorboards_paths(script, tmp_path):
    name = "=1+$x^$ ../[red]实验👩\u200d🔬"
    line = "experiment run --stage 4 --recipe fast --rounds 1 --games 2 --vary ppo.lr=1e-4,6e-4"
    assert name in succeed(line, name).out
    succeed("experiment show", name, "--csv", tmp_path / "a.csv", "--plot", tmp_path / "a.png")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text(encoding="utf-8"))))
    assert [(row["experiment"], row["ppo.lr"]) for row in rows] == [
        (f"'{name}", it) for it in ("0.0001", "0.0006")
    ]
    assert Image.open(tmp_path / "a.png").width > 1000
    events = EventMultiplexer().AddRunsFromDirectory(str(ExperimentFolder.find(name).tensorboard)).Reload()
    assert sorted(events.Runs()) == [
        "all/seed=0/4-bc",
        "v1,ppo.lr=0.0001/seed=0/4-ppo",
        "v2,ppo.lr=0.0006/seed=0/4-ppo",
    ]
    assert len(events.PluginRunToTagToContent("hparams")) == 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seeds 0..500", "may have 500"),
        ("--seeds 0..99 --vary ppo.lr=1,2,3 --vary bc.lr=1,2", "600 trials"),
        ("--seeds x", "0,1,2"),
        ("--vary ppo.lr", "needs values"),
        ("--vary ppo.lrr=1,2", "Did you mean ppo.lr"),
        ("--vary ppo.lr=1,fast", "must be a number"),
        ("--vary recipe=fast,vision", "both fixed and varied"),
        ("--vary inherit=none,nobody", "no policy named"),
        ("--vary inherit=none,pretrained:vision-10", "network"),
        ("--jobs 0", "--jobs"),
        ("--rounds 99999999999", "000"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(flags, cause, data_dir):
    assert cause in run(f"{RUN} {flags}").refusal
    assert not (data_dir / "experiments").exists()


def test_damage_stays_with_its_experiment_and_doctor_names_or_mends_it(script):
    succeed(RUN)
    succeed(RUN.replace(" lr ", " other "))
    edit_json(ExperimentFolder.of_id(2).record, lambda record: record.update(trials="x"))
    last = every_trial_phase()[-1]
    last.result.write_text("{")
    assert [one["status"] for one in succeed("experiment list --json").document] == ["failed", "paused"]
    assert len(findings("doctor", "problem")) == 2
    assert len(findings("doctor --repair", "repaired")) == 1
    assert succeed(f"{RUN} --json").document["status"] == "completed"
    assert len(script.opened) == 4
    succeed("experiment remove 2")


def test_a_search_prunes_resumes_and_confirms_its_winner_on_fresh_seeds_and_games(script):
    def score_by_rate(learner, monitor):
        script.coverage = lambda episode: learner.spec.settings.bc.lr * episode / 100

    script.during_eval = score_by_rate
    line = "experiment search lr --stage 4 --phase bc --recipe fast --games 2 --over bc.lr=0.01..1:log"
    succeed(f"{line} --rounds 8 --confirm-seeds 3 --trials 2")
    document = succeed(f"{line} --rounds 8 --trials 8 --json").document
    tried = [one for one in document["variants"] if one["role"] == "search"]
    assert len({one["settings"]["bc.lr"] for one in tried}) == 8
    assert "pruned" in {trial["status"] for one in tried for trial in one["trials"]}
    winner, recipe = (one for one in document["variants"] if one["role"] == "confirmation")
    assert (recipe["settings"], winner["games_seed"] > 0) == ({}, True)
    assert len({trial["seed"] for trial in winner["trials"]} - {0}) == 3
    # Every scripted checkpoint has the same weights, so the lead was luck.
    assert (document["status"], document["verdict"]["key"]) == ("completed", "not_confirmed")
    assert ExperimentRun(ExperimentFolder.find("lr")).summary().trials_failed == 0


@pytest.mark.parametrize(
    ("over", "count"),
    [
        ("bc.lr=1e-4,1e-3,1e-2", 3),
        ("bc.batch_size=8..11 --over snake.starving=on,off", 8),
        ("bc.lr=1..1.01", 9),
    ],
)
def test_a_search_repeats_no_values_and_ends_when_its_choices_do(script, over, count):
    succeed(f"{SEARCH} --rounds 0 --trials 9 --over {over}")
    document = succeed(f"{SEARCH} --rounds 0 --trials 9 --over {over} --json").document
    labels = [variant["label"] for variant in document["variants"] if variant["role"] == "search"]
    assert len(labels) == len(set(labels)) == count
    assert (document["status"], document["is_exhausted"]) == ("completed", count < 9)


def test_a_search_lets_a_slow_starter_finish(script):
    def start_slowly(learner, monitor):
        is_slow = len(script.opened) == 4
        script.coverage = lambda episode: (0.01 if episode < 6 else 0.9) if is_slow else 0.5
        if is_slow:
            Searcher(ExperimentFolder.find("lr")).prunes("v4-s0")  # whenever the scheduler may look

    script.during_eval = start_slowly
    document = succeed(f"{SEARCH} --rounds 6 --trials 4 --over bc.lr=0.1..1 --json").document
    assert trials(document)[3]["status"] == "completed"


@pytest.mark.parametrize(
    ("over", "cause"), [("snake.teacher=tree,cylce", "no policy named 'cylce'"), ("bc.demos=a,b", "'a'")]
)
def test_a_search_over_a_bad_choice_is_refused_before_anything_is_written(over, cause, data_dir):
    assert cause in run(f"{SEARCH} --over {over}").refusal
    assert not (data_dir / "experiments").exists()
