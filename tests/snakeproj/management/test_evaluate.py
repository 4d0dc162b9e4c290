import pytest

from tests.support.commands import run

GAMES = "--size 4 --games 10 --json"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("teacher:tree --min-win-rate 1 --min-coverage 100%", None),
        ("bot:random --min-win-rate 0 --min-coverage 12.5%", None),
        ("bot:random --min-win-rate 0.1", 3),
        ("bot:random --min-win-rate 0 --min-coverage 90%", 3),
    ],
)
def test_a_minimum_sets_the_exit_status_and_the_result_is_printed_either_way(line, status):
    result = run(f"evaluate {line} {GAMES}")
    assert (result.refusal, result.document["passed"], result.document["games"]) == (status, not status, 10)
    assert ("is below" in result.err) == bool(status)


@pytest.mark.parametrize("share", ["90", "101%", "nan", "0,9"])
def test_what_is_no_share_is_refused_with_both_ways_to_write_one(share):
    assert "as in 0.9, or end in %, as in 90%" in run(f"evaluate bot:random --min-win-rate {share}").refusal
