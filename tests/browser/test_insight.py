import re

from playwright.sync_api import expect

from tests.system.serving import wait_for

STEP = 300
AXIS_ROOM = 22
VIT = "pretrained:vision-10"


def insight_of(server, **asked):
    job = server.post("play/insights", **asked)["id"]
    return wait_for(lambda: server.get(f"play/insights/{job}")["insight"], "the insight")


def cell_under(page, dial, size):
    board, box = page.locator("canvas").bounding_box(), dial.bounding_box()
    side = (board["width"] - 2 * AXIS_ROOM) / size
    return [(box[axis] + box["width"] / 2 - board[axis] - AXIS_ROOM) // side for axis in "xy"]


def check_attention(user, insight, step):
    choice, brightest = user.page.get_by_label("显示注意力"), user.page.locator('[data-level="9"]')
    expect(choice).to_have_count(0)
    user.page.get_by_label("询问的策略").select_option(VIT)
    cells = [divmod(cell, 10) for cell, digit in enumerate(insight["attention"][step]) if digit == "9"]
    expect(brightest).to_have_attribute("d", "".join(f"M{x} {y}h1v1h-1z" for y, x in cells))
    choice.uncheck()
    expect(brightest).to_have_count(0)
    user.page.mouse.move(0, 0)  # or this would be the second half of a double click
    choice.check()


def test_the_board_and_the_timeline_show_what_the_server_says_of_a_game(user, server):
    page = user.open(f"/pretrained/10?step={STEP}")
    user.press("显示策略的想法")
    expect(page.get_by_label("询问的策略")).to_have_value("pretrained:10")
    page.get_by_label("询问的策略").select_option("pretrained:20")

    insight = insight_of(server, game="pretrained:10", policy="pretrained:20")
    percents = [str(int(100 * share + 0.5)) for share in insight["probabilities"][STEP]]
    expect(page.locator(".dial")).to_have_text(percents)
    (step,) = server.get("pretrained/10/game", offset=STEP, limit=1)["rollout"]["steps"]
    assert cell_under(page, page.locator(f'.dial[data-move="{step["action"]}"]'), 10) == step["snake_next"][0]
    expect(page.locator(".dial:has(.best, .guess)")).to_have_attribute(
        "data-move", insight["teacher_moves"][STEP]
    )
    expect(page.locator(".dial:has(.best, .safe)")).to_have_count(len(insight["safe_moves"][STEP]))

    extras = {it["step"]: it["steps"] - (it["teacher_steps"] or it["steps"]) for it in insight["meals"]}
    wasted = [extra for extra in extras.values() if extra > 0]
    user.sees(f"多走 {sum(wasted):,} 步")
    assert page.locator(".timeline-spans path").get_attribute("d").count("M") == len(wasted)
    user.press("跳到最长的绕路")
    expect(page).to_have_url(re.compile(f"step={max(extras, key=extras.get)}$"))
    check_attention(user, insight_of(server, game="pretrained:10", policy=VIT), max(extras, key=extras.get))
    user.check_accessibility()
    user.check_phone_width()
    user.press("隐藏策略的想法")
    expect(page.locator(".dial, .timeline-spans")).to_have_count(0)


def test_a_long_game_is_asked_about_in_the_window_that_is_on_show(user):
    page = user.open("/pretrained/20?step=5000")
    with page.expect_request("**/play/insights") as asked:
        user.press("显示策略的想法")

    assert asked.value.post_data_json["offset"] == 4096
    expect(page.get_by_role("list", name="三个动作").get_by_role("listitem")).to_have_count(3)
