"""A user's own bots in the console: pinned, ranked, replayed and explained."""

import csv
import re
import zipfile
from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.browser.test_compare import result_on, sides_of
from tests.support.commands import succeed
from tests.system.mock_folder import as_a_server_of

BOTS = {
    "直行 <b>#1": 'def move(state):\n    return "up"\n',  # into the wall, or into its neck
    "fragile": (
        "def act(states):\n"
        '    if any(state["t"] == 1 for state in states):\n'
        '        raise ValueError("<i>lost my way")\n'
        '    return ["L" for _ in states]\n'
    ),
}
STRAIGHT, FRAGILE = BOTS


def pin_bot(server, folder, name):
    (path := folder / "bot.py").write_text(BOTS[name])
    with as_a_server_of(server.data_dir):
        succeed("pin add", path, name)


@pytest.fixture
def contest(user, server, tmp_path):
    """Both bots, the baselines and a teacher, chosen in the form. The result is on the page."""
    for name in BOTS:
        pin_bot(server, tmp_path, name)
    page = user.open("/compare?policy=teacher:tree&policy=bot:greedy&size=6&games=12")
    user.press("批量选择")
    for heading in ("已固定", "基线"):
        page.mouse.move(0, 0)  # or two boxes that scroll to one spot would get a double click
        page.get_by_role("checkbox", name=heading, exact=True).check()
    user.check_accessibility()
    user.confirm("使用这 5 个")
    page.get_by_label("每步限时").fill("３0.5")
    user.press("开始对比")
    return result_on(page, server)


def check_leaderboard(user, result):
    ranked = [result["scores"][place["policy"]]["policy"] for place in result["leaderboard"]]
    expect(user.rows("排行榜")).to_contain_text(ranked)
    expect(user.rows("排行榜").first).to_contain_text(re.compile("^1.teacher:tree"))
    assert [
        row["policy"] for row in csv.DictReader(user.download("CSV")[1].decode("utf-8-sig").splitlines())
    ] == ranked
    expect(user.rows("判负")).to_contain_text(re.compile("fragile.*抛出异常\\d.*<i>lost my way"))
    user.sees("每步限时 30.5 秒")


def test_pinned_bots_are_ranked_replayed_and_explained(user, contest):
    page, names = user.page, [score["policy"] for score in contest["scores"]]
    check_leaderboard(user, contest)
    page.get_by_label("一方", exact=True).select_option(str(names.index(STRAIGHT)))
    expect(sides_of(page).filter(has_text=STRAIGHT)).to_have_count(1)
    page.get_by_label("另一方").select_option(str(names.index(FRAGILE)))
    expect(user.rows("配对差异")).to_have_count(1)
    expect(sides_of(page)).to_contain_text(sorted(BOTS, key=names.index))
    forfeited = contest["outcomes"][names.index(FRAGILE)]["end_reasons"].index("raised")
    page.get_by_label("对局", exact=True).select_option(str(forfeited))
    expect(sides_of(page).filter(has_text=FRAGILE)).to_contain_text(" / 2动作")
    user.press("跳到结尾")
    expect(sides_of(page).filter(has_text=FRAGILE)).to_contain_text("智能体抛出了异常")
    expect(user.card("死亡位置与觅食步数")).to_contain_text("12 局中死亡 12 局")
    user.check_accessibility()
    user.check_phone_width()

    user.press("为什么输了？")
    expect(page.get_by_role("heading", level=1)).to_contain_text(STRAIGHT)
    expect(user.card("为什么输了？").get_by_role("status")).to_be_visible()
    page.reload()
    expect(user.card("为什么输了？").get_by_role("status")).to_be_visible()
    user.check_phone_width()
    user.follow("对比结果")
    expect(sides_of(page)).to_contain_text(sorted(BOTS, key=names.index))


def test_a_pinned_bot_can_be_downloaded_but_not_inherited(user, server, tmp_path):
    pin_bot(server, tmp_path, STRAIGHT)
    page = user.open("/pins")
    expect(user.rows("已固定")).to_contain_text("Python bot")
    expect(user.button("由此开始训练")).to_have_count(0)
    name, content = user.download(".pyz")
    assert name.endswith(".pyz")
    assert zipfile.is_zipfile(BytesIO(content))
    user.check_phone_width()

    origins = user.open("/stages/10").get_by_label("起点")
    expect(origins).to_contain_text("pretrained:10")
    expect(origins).not_to_contain_text(re.compile("直行|bot:"))
    expect(page.get_by_role("alert")).to_have_count(0)
