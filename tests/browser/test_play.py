"""Playing in the console, keeping the games, and cloning them."""

import re
import time
from urllib.parse import quote

import orjson
import pytest
from playwright.sync_api import expect

from rollouts.game.terms import ACTIONS, DIRECTIONS
from tests.browser.seeded_games import FILE
from tests.system.serving import wait_for

ARROWS = dict(zip(DIRECTIONS, ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"), strict=True))
WASD = dict(zip(DIRECTIONS, "wdsa", strict=True))
WINS = [game for game in orjson.loads(FILE.read_bytes()) if game["size"] == 4]
NAME = "<b>我的 50% #1?"


@pytest.fixture
def user(visit):
    return visit("en-GB", reduced_motion="reduce", has_touch=True)


def headings(game):
    direction = DIRECTIONS.index(game["start"]["dir"])
    for action in game["actions"]:
        yield DIRECTIONS[direction := (direction + ACTIONS.index(action) - 1) % 4]


def begin(user, game, moves=None, keys=ARROWS):
    """Play a sample game's first moves, one a key press."""
    page = user.open(f"/play?size={game['size']}&seed={game['seed']}")
    expect(page).to_have_url(re.compile("/play$"))
    user.press("One a key")
    for heading in list(headings(game))[:moves]:
        page.keyboard.press(keys[heading])
    return page


def is_at_step(user, step):
    expect(user.card("Your game").locator("figcaption").first).to_have_text(re.compile(f"step {step}$"))


def save(user, told="1 game saved"):
    user.page.get_by_label("Name", exact=True).fill(NAME)
    user.press("Save")
    user.is_told(told)


def saved_traces(server):
    games = server.get(f"demos/{quote(NAME)}")["games"]
    return [server.get(f"demos/{quote(NAME)}/games/{it['id']}")["rollout"]["trace"] for it in games]


def looks_right(user):
    user.check_accessibility()
    user.check_phone_width()
    user.page.set_viewport_size({"width": 1366, "height": 850})


def test_from_the_first_key_press_to_watching_and_racing_the_clone(user, server):
    for game, keys in zip(WINS, (ARROWS, WASD, ARROWS), strict=True):
        page = begin(user, game, keys=keys)
        user.sees("Won: the board is full")
        save(user)
    assert [trace["actions"] for trace in saved_traces(server)] == [game["actions"] for game in WINS]

    user.follow("3 games")
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    looks_right(user)
    user.press("Clone this")
    user.confirm("Clone")
    expect(user.rows("Clone").locator("strong")).to_have_text(re.compile(r"\d%"))
    looks_right(user)
    user.press("Watch")
    expect(page.get_by_role("heading", level=1)).to_contain_text("experiments/")
    user.press("Next step")
    expect(page.get_by_role("slider")).to_have_value("1")

    page.go_back()
    user.follow("Race")
    user.sees("You are level")
    looks_right(user)


def test_a_game_outlasts_a_reload_and_a_failed_save_and_no_move_is_saved_twice(user, server):
    page = begin(user, WINS[0], 6)
    page.keyboard.press("z")
    page.reload()
    is_at_step(user, 5)
    user.forgive("api/demos")
    page.route("**/api/demos", lambda route: route.abort())
    page.get_by_label("Name", exact=True).fill(NAME)
    user.press("Save")
    user.sees("Not saved")
    page.unroute("**/api/demos")
    save(user)
    for heading in list(headings(WINS[0]))[5:8]:
        page.keyboard.press(ARROWS[heading])
    save(user)

    assert [it["actions"] for it in saved_traces(server)] == [WINS[0]["actions"][:5], WINS[0]["actions"][5:8]]


def test_a_rival_moves_in_step_and_its_game_can_be_taken_over_without_losing_ones_own(user, server):
    page = begin(user, WINS[0], 9)
    user.press("Race")
    user.sees("You are level")
    own, rival = page.locator("canvas").all()
    expect(rival).to_have_attribute("aria-label", own.get_attribute("aria-label"))
    user.press("Show what a policy thinks")
    expect(page.locator(".dial")).to_have_count(3)

    user.press("Hand over")
    user.press("Next step")
    board = page.locator("canvas").get_attribute("aria-label")
    user.press("Take over")
    is_at_step(user, 0)
    page.reload()
    expect(page.locator("canvas")).to_have_attribute("aria-label", board)
    expect(user.card("Unsaved games: 1")).to_contain_text("step 9")
    looks_right(user)
    user.press("Open")
    save(user)
    assert [trace["actions"] for trace in saved_traces(server)] == [WINS[0]["actions"][:9]]


def test_a_race_outlasts_a_look_at_the_rival_fits_a_phone_and_leaves_a_menu_its_keys(user):
    page = begin(user, WINS[0], 9)
    user.press("Race")
    user.follow("Watch its whole game")
    user.follow("Back to my game")
    user.sees("You are level")
    page.set_viewport_size({"width": 360, "height": 700})
    wait_for(
        lambda: all(280 < board.bounding_box()["width"] < 360 for board in page.locator("canvas").all()),
        "two wide boards",
    )
    user.press("Results")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("link", name="Checkpoints")).to_be_focused()
    page.keyboard.press("Escape")
    is_at_step(user, 9)


def test_a_finger_steers_and_moves_the_food_which_begins_another_saved_game(user, server):
    first, second = list(headings(WINS[0]))[:2]
    page = begin(user, WINS[0], 0)
    box, device = page.locator("canvas").bounding_box(), page.context.new_cdp_session(page)
    right, down = {"U": (0, -60), "R": (60, 0), "D": (0, 60), "L": (-60, 0)}[first]
    # Each touch carries its own time, so that the swipe is a quick one on any machine.
    began = time.time()
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", 1)):
        point = {"x": box["x"] + 200 + right * share, "y": box["y"] + 200 + down * share}
        touch = {"type": kind, "touchPoints": [] if kind == "touchEnd" else [point]}
        device.send("Input.dispatchTouchEvent", touch | {"timestamp": began + share / 50})
    user.button("Move the food").tap()
    expect(user.button("Move the food")).to_have_attribute("aria-pressed", "true")
    is_at_step(user, 1)
    x, y = food = [0 if part > 1 else 3 for part in WINS[0]["start"]["snake"][0]]
    page.touchscreen.tap(box["x"] + box["width"] * (x + 0.5) / 4, box["y"] + box["height"] * (y + 0.5) / 4)
    expect(user.button("Move the food")).to_have_attribute("aria-pressed", "false")
    user.button(ARROWS[second].removeprefix("Arrow")).tap()
    is_at_step(user, 2)
    save(user, "2 games saved")

    assert [trace["foods"][0] for trace in saved_traces(server)] == [WINS[0]["start"]["food"], food]


def test_a_saved_game_is_trimmed_downloaded_and_removed(user, server):
    page = begin(user, WINS[0], 10)
    save(user)
    user.go_to("Play", "Demonstrations")
    user.follow(NAME)
    user.follow("Game 1")
    page.reload()
    for step, button in (("2", "Start here"), ("7", "End here")):
        page.get_by_role("slider").fill(step)
        user.press(button)
    looks_right(user)
    user.press("Trim")
    user.confirm("Trim")
    expect(page.get_by_role("slider")).to_have_attribute("max", "5")
    assert [trace["actions"] for trace in saved_traces(server)] == [WINS[0]["actions"][2:7]]

    user.follow(NAME)
    with page.expect_download() as started:
        user.press("Download ZIP")
    assert started.value.path().read_bytes().startswith(b"PK")
    user.press("Delete Game 1")
    user.confirm("Delete")
    user.sees("This set has no games.")
    user.press(f"Remove {NAME}")
    user.confirm("Remove")
    user.sees("No demonstrations yet")
