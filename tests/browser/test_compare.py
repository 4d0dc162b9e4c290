import json
import re

from playwright.sync_api import expect


def result_on(page, server):
    expect(page.get_by_role("region", name="结论")).to_be_visible()
    return server.get(f"comparisons/{re.search('compare/([0-9a-f]+)', page.url)[1]}")["result"]


def sides_of(page):
    return page.get_by_role("region", name="并排回放").get_by_role("figure")


def expect_games(page, outcomes, game):
    sides = sides_of(page)
    for index, outcome in enumerate(outcomes):
        expect(sides.nth(index)).to_contain_text(f" / {outcome['steps'][game]:,}动作")


def test_a_checkpoint_is_compared_and_two_games_play_on_one_timeline(user, mock_server):
    page = user.open("/checkpoints?stage_id=10&phase=bc&checkpoint=000000000")
    user.follow("对比")
    expect(page.get_by_label("策略 A")).to_have_value("10/bc/000000000")
    page.get_by_label("地图尺寸").fill("6")
    page.get_by_label("局数").fill("１２")
    page.get_by_label("局数").press("Enter")

    result = result_on(page, mock_server)
    user.sees("teacher:tree 的胜率比 10/bc/000000000 高 100.0 个百分点。")
    score = result["scores"][1]
    wins = f"12/12100%[{score['win_rate_interval'][0]:.1%}, 100%]"
    figures = (score["mean_steps_to_win"], *score["steps_to_win_interval"])
    steps = "{}[{}, {}]".format(*(int(figure + 0.5) for figure in figures))
    expect(user.rows("成绩").first).to_contain_text(wins + steps)
    expect(user.rows("配对差异")).to_contain_text(re.compile(r"-100\.0\[.*0 / 0 / 12B 胜率更高"))
    expect_games(page, result["outcomes"], result["pairs"][0]["notable_games"][0])

    page.get_by_label("对局", exact=True).select_option("4")
    expect(page).to_have_url(re.compile("game=5"))
    page.reload()
    expect_games(page, result["outcomes"], 4)
    user.press("跳到结尾")
    expect(sides_of(page).get_by_role("status")).to_contain_text(["游戏结束", "获胜"])
    game = json.loads(user.download("JSON", sides_of(page).last)[1])
    assert (game["meta"]["seed"], len(game["trace"]["actions"])) == (
        result["seeds"][4],
        result["outcomes"][1]["steps"][4],
    )
    user.check_accessibility()
    user.check_phone_width()


def test_a_few_games_decide_nothing_and_any_pair_can_be_watched(user, server):
    page = user.open("/pins")
    user.go_to("结果", "对比")
    user.press("添加策略")
    for letter, name in zip("ABC", ("teacher:tree", "teacher:tree", "teacher:cycle"), strict=True):
        page.get_by_label(f"策略 {letter}", exact=True).select_option(name)
    page.get_by_label("局数").fill("3")
    starts = b'{"size": 6, "snake": [[2, 0], [1, 0], [0, 0]]}'
    page.locator("input[type=file]").set_input_files({"name": "<i>.txt", "mimeType": "", "buffer": starts})
    user.press("开始对比")

    result = result_on(page, server)
    user.sees("局数太少，无法区分任何两个策略。")
    expect(user.rows("配对差异")).to_contain_text(["没有差异", "局数太少", "局数太少"])
    page.get_by_role("radio", name="观看 B 与 C").click()
    expect(sides_of(page).last).to_contain_text("teacher:cycle")
    expect_games(page, result["outcomes"][1:], result["pairs"][2]["notable_games"][0])
    expect(user.rows("成绩").first).to_contain_text(re.compile(r"\d [µm]s"))

    user.sees("<i>.txt 中的 1 个局面")
    user.follow("修改后重新对比")
    user.press("开始对比")
    assert result_on(page, server)["scores"] == result["scores"]


def test_a_comparison_is_refused_then_cancelled_then_deleted(user, server):
    user.forgive("400.*comparisons")
    page = user.open("/compare?policy=teacher:tree&policy=<i>gone&size=64&games=1000")
    user.press("开始对比")
    expect(page.get_by_role("alert")).to_contain_text("<i>gone")

    page.get_by_label("策略 B").select_option("teacher:cycle")
    user.press("开始对比")
    expect(page.get_by_role("progressbar")).to_be_visible()
    user.press("取消对比")
    user.sees("这次对比已取消")

    user.follow("对比")
    user.press("删除这次对比")
    user.confirm("确认删除")
    user.sees("暂无对比记录")
    assert server.get("comparisons") == []
