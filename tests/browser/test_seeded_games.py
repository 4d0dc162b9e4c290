import orjson

from tests.browser.seeded_games import FILE, seeded_games


def test_the_play_pages_sample_games_are_what_the_engine_plays_today():
    games = seeded_games()

    assert orjson.loads(FILE.read_bytes()) == games
    assert {game["end_reason"] for game in games} == {"win", "wall", "body", "starved", "step_cap"}
