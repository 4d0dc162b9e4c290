import pytest
from playwright.sync_api import expect

# Each address, and something that is there once the page has all its data.
PAGES = {
    "/": "canvas",
    "/stages/10": "canvas",
    "/checkpoints?stage_id=10&phase=ppo": "a[href*='source=manual']",
    "/rollouts/000000036-1?stage_id=10&phase=ppo&source=eval&step=99999": ".board-ending .badge",
    "/history?stage_id=20&phase=ppo": ".ancestry a",
    "/play": "canvas",
    "/compare": "optgroup",
    "/open": ".drop-zone",
    "/experiments?new=1": ".setting-row",
    "/experiments/1": "[data-curve]",
    "/experiments/1-v2-s0": "a[href*='phase=bc&source=eval']",
    "/history?stage_id=6&phase=ppo&trial=experiments/1/v2-s0": ".ancestry a",
    "/checkpoints?stage_id=6&phase=ppo&trial=experiments/1/v2-s0": ".keep",
}


@pytest.mark.parametrize(("locale", "scheme"), [("zh-CN", "light"), ("en-GB", "dark")])
def test_every_page_opens_from_its_address_is_accessible_and_fits_a_phone(
    visit, mock_server, experiment, locale, scheme
):
    user = visit(locale, color_scheme=scheme, reduced_motion="reduce")
    desktop = user.page.viewport_size
    for address, sign in PAGES.items():
        user.page.set_viewport_size(desktop)
        page = user.open(address)
        expect(page.locator(sign).first).to_be_attached()
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        user.check_accessibility()
        user.check_phone_width()


@pytest.mark.parametrize("locale", ["zh-CN", "en-GB"])
def test_each_menu_of_the_top_bar_fits_a_phone_and_closes_when_it_is_left(visit, locale):
    user = visit(locale)
    page = user.open("/pins")
    user.check_phone_width()
    menus = page.get_by_role("banner").get_by_role("navigation")
    for opener in menus.get_by_role("button").all():
        opener.click()
        assert menus.get_by_role("link").count() >= 2
        for part in (opener, *menus.get_by_role("link").all()):
            expect(part).to_be_in_viewport(ratio=1)
        user.check_accessibility()

    expect(menus.locator("a[aria-current=page]")).to_have_attribute("href", "/pins")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(menus.get_by_role("link")).to_have_count(0)
    expect(menus.get_by_role("button").last).to_be_focused()
    menus.get_by_role("button").first.click()
    page.mouse.click(180, 690)
    expect(menus.get_by_role("link")).to_have_count(0)


def test_a_table_with_buttons_hides_nothing_on_a_phone(user, mock_server):
    user.page.set_viewport_size({"width": 375, "height": 700})
    for address, table in (("/", "Stage 列表"), ("/checkpoints?stage_id=10&phase=ppo", "手动 rollouts")):
        user.open(address)
        row = user.rows(table).first
        row.scroll_into_view_if_needed()
        for cell in row.locator("td").all():
            expect(cell).to_be_in_viewport(ratio=0.99)


def test_a_game_and_its_pause_button_are_in_sight_together_on_a_phone(user, mock_server):
    user.page.set_viewport_size({"width": 375, "height": 667})
    page = user.open("/rollouts/000000036-1?stage_id=10&phase=ppo&source=eval")

    expect(page.locator("canvas")).to_be_in_viewport(ratio=0.9)
    expect(user.button("暂停")).to_be_in_viewport(ratio=1)


def test_the_chosen_language_and_theme_outlast_a_reload(visit):
    user = visit("en-US")
    page = user.open("/")
    user.sees("Teach a snake")
    expect(page.locator("canvas")).to_be_visible()
    user.check_accessibility()
    user.press("Switch to the dark theme")
    user.press("中文")
    page.reload()

    expect(page.get_by_role("heading", level=1)).to_have_text("Stage 列表")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_stage_can_be_added_and_opened_by_keyboard_alone(user):
    page = user.open("/")
    expect(user.rows("Stage 列表")).to_have_count(3)
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("地图尺寸")).to_be_focused()
    page.keyboard.type("6\n")

    expect(user.rows("Stage 列表").first).to_contain_text("6×6")
    expect(user.button("新增 Stage")).to_be_focused()
    user.sees("从 Stage 6 开始")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Stage 6")


def test_the_first_chart_goes_from_the_starting_weights_to_the_wins(user, mock_server):
    evals = mock_server.stage(10)["evals"]
    user.open("/stages/10")
    bc, ppo = (user.card("评估成绩").get_by_role("figure").nth(index) for index in (0, 1))

    bc.press("Home")
    start = f"episode 0胜率0.0%覆盖率{evals['bc'][0]['coverage']:.1%}"
    expect(bc.get_by_role("tooltip")).to_contain_text(start)
    ppo.press("End")
    end = f"胜率100%覆盖率100%获胜平均步数{evals['ppo'][-1]['steps_to_win']:,}"
    expect(ppo.get_by_role("tooltip")).to_contain_text(end)


def test_hovering_over_the_chart_gives_that_episodes_metrics(user, mock_server):
    last = mock_server.stage(10)["metrics"]["ppo"][-1]
    chart = user.open("/stages/10").get_by_role("figure", name="ppo_loss")
    chart.hover(position={"x": chart.bounding_box()["width"] - 10, "y": 100})

    readout = chart.get_by_role("tooltip")
    expect(readout).to_contain_text(f"episode {last['episode']}ppo_loss{last['ppo_loss']:.4g}")
    expect(readout).to_contain_text(f"reward_mean{last['reward_mean']:.4g}coverage100%")
