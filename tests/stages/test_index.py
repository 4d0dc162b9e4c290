import pytest

from stages.formats.checkpoints import CheckpointEntry, CheckpointIndex


def entry(name, coverage=0.5, steps=100, created_at_ms=1, failed=1):
    return CheckpointEntry.model_construct(
        id=name, coverage=coverage, step_count=steps, created_at_ms=created_at_ms, openings_failed=failed
    )


@pytest.mark.parametrize(
    ("newcomer", "wins"),
    [
        (entry("more coverage, though slower", coverage=0.51, steps=900), True),
        (entry("less coverage, though faster", coverage=0.49, steps=1, created_at_ms=9), False),
        (entry("fewer failed openings, though slower", steps=900, failed=0), True),
        (entry("more failed openings, though faster", steps=1, failed=2), False),
        (entry("fewer steps", steps=99, created_at_ms=0), True),
        (entry("more steps", steps=101, created_at_ms=9), False),
        (entry("newer", created_at_ms=2), True),
        (entry("older", created_at_ms=0), False),
    ],
)
def test_best_goes_by_coverage_then_openings_then_fewer_steps_then_the_newer(newcomer, wins):
    assert (CheckpointIndex(best=[entry("holder")], latest=[]).challenger([newcomer]) is newcomer) == wins


def test_the_latest_shelf_keeps_the_newest_ten_and_the_best_takes_none_of_its_places():
    index = CheckpointIndex(best=[entry("0")], latest=[])
    for number in range(13):
        index = index.adding([entry(str(number))], None)
    assert [one.id for one in index.latest] == [str(number) for number in range(12, 2, -1)]
    assert [one.id for one in index.best] == ["0"]
