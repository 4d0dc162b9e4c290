import json
import shutil

import pytest

from rollouts.models import Rollout
from stages.formats import events
from stages.formats.curriculum import StagePhase
from stages.models import Checkpoint, Stage
from tests.support.folders import as_read, names, raw_lines, use_data_dir
from tests.support.scripted import finish, train

BC = StagePhase(10, "bc")

pytestmark = pytest.mark.usefixtures("script")


def test_a_phase_begins_by_saving_and_evaluating_episode_zero():
    train(0)
    seen = as_read()
    assert seen["checkpoints"] == [("best", "000000000"), ("latest", "000000000")]
    assert (seen["metrics"], len(seen["eval"])) == ([], 5)


def test_the_best_checkpoint_outlives_the_ten_latest(script):
    script.coverage = lambda episode: 0.9 if episode == 2 else 0.3
    train(12)
    assert names(BC.checkpoints / "best") == ["000000002.pt"]
    assert names(BC.checkpoints / "latest") == [f"{episode:09d}.pt" for episode in range(6, 25, 2)]
    assert [row.episode for row in Checkpoint.objects.of(StagePhase(10, "bc"))] == [2, *range(24, 5, -2)]
    assert Stage.objects.load(10).last_eval_coverage == 0.3


def test_evals_keep_their_newest_ten_games_and_the_best_single_game_of_all(script):
    seen = []
    for _ in range(13):
        train(1)
        seen += Rollout.objects.of(StagePhase(10, "bc"), "eval")
    best, *latest = Rollout.objects.of(StagePhase(10, "bc"), "eval")
    assert (best.coverage, -best.steps) == max((row.coverage, -row.steps) for row in seen)
    assert [row.episode for row in latest] == [26] * 5 + [24] * 5
    assert names(BC.evals / "latest") == ["eval_000000024", "eval_000000026"]
    assert [path.name for path in BC.evals.glob("best/*/rollouts/*")] == [f"rollout_{best.rollout_id}.json"]


def test_a_line_has_the_latest_coverage_and_the_one_that_ends_a_round_has_its_own():
    train(1)
    train(1)
    assert [(line["episode"], line["coverage"]) for line in raw_lines(BC)] == [
        (1, 0.02),
        (2, 0.04),
        (3, 0.04),
        (4, 0.06),
    ]


def test_a_value_that_is_not_a_number_is_left_out():
    train(1)
    assert all("bc_loss" in line and "kl" not in line for line in raw_lines(BC))


def test_only_the_current_teacher_batch_is_kept(data_dir):
    train(3)
    latest = json.loads((BC.train_rollouts / "index.json").read_text())["latest"]
    summary = json.loads((data_dir / latest["path"]).read_text())
    assert (latest["collect_id"], latest["accepted"], latest["rejected"]) == ("000000005", 2, 1)
    assert summary["result"]["step_count"] == 8
    assert summary["target"] == {
        "rollout_count": 2,
        "min_rollout_coverage": 0,
        "max_steps": 4,
        "max_attempts": 10,
    }
    assert [data_dir / game["path"] for game in summary["rollouts"]] == sorted(BC.train_rollouts.glob("*/*"))


def test_a_moved_data_folder_reads_and_resumes(data_dir):
    train(1)
    before = as_read()
    use_data_dir(shutil.move(data_dir, data_dir.with_name("贪吃蛇 [new] data")))
    assert as_read() == before
    train(1)
    assert as_read()["metrics"] == [1, 2, 3, 4]


def test_the_phase_keeps_a_log():
    train(1)
    assert BC.log_tail(1)[0].endswith("Stage 10 BC paused at episode 2.")


def test_stats_count_the_starts_the_saves_and_their_coverage(script):
    finish()
    script.during_eval = lambda learner, monitor: 1 / 0
    with pytest.raises(Exception, match="ZeroDivisionError"):
        train(1, size=20)
    events.record("rollout_generate_manual", ok=False)
    stats = events.stats().model_dump()
    assert stats["starts"] == {"attempts": 3, "succeeded": 3, "success_rate": 1.0}
    assert stats["eval_rollouts"] == {"attempts": 5, "succeeded": 4, "success_rate": 0.8}
    assert stats["manual_rollouts"] == {"attempts": 1, "succeeded": 0, "success_rate": 0.0}
    assert stats["coverage"]["bc"] == {"mean": pytest.approx(0.03), "max": 0.04}
    assert stats["checkpoints"] == 4
