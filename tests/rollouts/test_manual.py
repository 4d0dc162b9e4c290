import pytest

from rollouts.models import Rollout
from rollouts.stored import manual
from stages.errors import StateConflict
from stages.formats.curriculum import StagePhase
from tests.support.folders import names
from tests.support.games import teacher_games
from tests.support.scripted import train
from training.runs.kinds import stage as controls
from training.runs.phase.description import read_run

BC = StagePhase(10, "bc")
FIRST, SECOND = "000000000", "000000002"

pytestmark = pytest.mark.usefixtures("script")


def store(checkpoint_id, first_seed=0, run_id=None):
    games, generation = teacher_games(10, 30, 10, first_seed), manual.next_generation(BC, checkpoint_id)
    manual.store_set(BC, run_id or read_run(BC).run_id, checkpoint_id, games, generation)


def seeds(checkpoint_id):
    return sorted(
        row.read()["meta"]["seed"]
        for row in Rollout.objects.of(StagePhase(10, "bc"), "manual", checkpoint_id)
    )


def test_a_set_lists_ten_games_with_the_best_one_first():
    train(0)
    store(FIRST)
    rows = Rollout.objects.of(StagePhase(10, "bc"), "manual")
    assert sorted(row.rollout_id for row in rows) == sorted(f"{FIRST}-{k}" for k in range(1, 11))
    assert [row.is_best for row in rows] == [True] + [False] * 9
    assert rows[0].coverage == max(row.coverage for row in rows)
    assert rows[0].path.startswith(f"stages/10/bc/manual/best/eval_{FIRST}/rollouts/")


def test_a_new_set_replaces_that_of_its_own_checkpoint_only():
    train(1)
    store(FIRST)
    store(SECOND)
    store(FIRST, first_seed=100)
    assert (seeds(FIRST), seeds(SECOND)) == (list(range(100, 110)), list(range(10)))
    assert names(BC.manual / "latest") == names(BC.manual / "best") == [f"eval_{FIRST}_2", f"eval_{SECOND}"]


def test_a_set_is_trimmed_with_its_checkpoint_and_kept_with_the_best(script):
    script.coverage = lambda episode: 0.9 if episode == 2 else 0.1
    train(1)
    store(FIRST)
    store(SECOND)
    train(10)
    assert (seeds(FIRST), len(seeds(SECOND))) == ([], 10)
    assert names(BC.manual / "latest") == [f"eval_{SECOND}"]


def test_a_set_whose_checkpoint_was_trimmed_meanwhile_stays_until_the_next_set():
    train(10)
    store(FIRST)
    train(2)
    assert len(seeds(FIRST)) == 10
    store("000000024")
    assert names(BC.manual / "latest") == ["eval_000000024"]


def test_games_played_before_a_reset_are_not_stored_in_the_new_run():
    train(0)
    old_run = read_run(BC).run_id
    controls.reset(10)
    train(0)
    with pytest.raises(StateConflict, match="was reset"):
        store(FIRST, run_id=old_run)
    assert seeds(FIRST) == []
