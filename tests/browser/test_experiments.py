import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.finished_experiment import NAME, wait_for_rest

TRIAL = "experiments/1/v2-s0"
NOTE_PROBLEMS = """
window.problems = new Set();
new MutationObserver(() => {
  for (const problem of document.querySelectorAll(".problem:not(:empty)")) problems.add(problem.textContent);
}).observe(document, { childList: true, subtree: true, characterData: true });
"""


def fill_the_form(user, name):
    page = user.open("/")
    user.go_to("训练", "实验")
    user.follow("新建实验")
    for label, text in {"名称": name, "地图": "4", "轮数": "1", "评分局数": "4"}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("阶段", exact=True).select_option("bc")
    return page


def test_a_grid_is_estimated_started_stopped_resumed_and_added_to(user, server):
    page = fill_the_form(user, "速率")
    user.add_setting("固定配置", "bc.weight_decay", "0")
    user.add_setting("变量", "bc.lr", "1e-3，0.01")
    page.get_by_label("随机种子").fill("0..1")
    expect(page.get_by_role("main").get_by_role("status")).to_contain_text(re.compile("^4 次试验.*约 [0-9]"))
    page.evaluate(NOTE_PROBLEMS)
    with server.frozen("training-worker"):
        user.press("开始实验")
        expect(page.get_by_role("banner")).to_contain_text("实验进行中速率4 次试验中已结束 0 次")
        user.press("停止")
    user.press("恢复")
    user.follow("种子 1")
    expect(user.rows("成绩").first).to_contain_text("v1-s1/4/bc/best")
    user.follow("速率")
    expect(user.card("结论")).to_contain_text("现有 2 个，下结论至少需要 3 个。增加种子")

    user.press("追加种子或取值")
    expect(user.button("追加并运行")).to_be_disabled()
    page.get_by_role("dialog").get_by_label("随机种子").fill("2")
    page.get_by_role("dialog").get_by_label("bc.lr").fill("0.003")
    expect(page.get_by_role("dialog")).to_contain_text("9 次试验")
    user.check_accessibility()
    user.confirm("追加并运行")
    expect(user.rows("变体").filter(has_text="3/3")).to_have_count(3)
    expect(page.locator("[data-curve]")).to_have_count(3)
    made = wait_for_rest(server, int(page.url.rpartition("/")[2]))
    assert (made["seeds"], made["vary"]) == ([0, 1, 2], {"bc.lr": [0.001, 0.01, 0.003]})
    assert made["design"]["settings"] == {"bc.weight_decay": 0}
    assert page.evaluate("[...problems]") == ["请填写尚未包含的种子或取值。"]


def test_a_search_ends_by_setting_its_winner_against_the_recipe(user):
    pytest.importorskip("optuna")
    page = fill_the_form(user, "search")
    user.press("搜索")
    user.add_setting("变量", "bc.lr", "1e-4..1e-2:log")
    page.get_by_label("试验数").fill("2")
    page.get_by_label("复核种子数").fill("3")
    user.sees("搜索 2 次，复核 6 次")
    user.press("开始实验")

    expect(user.card("结论")).to_contain_text("3 个新种子和新对局")
    expect(user.rows("变体")).to_have_count(4)
    expect(user.rows("配对差异")).to_contain_text("fast 配方原值")


def test_what_only_the_server_can_refuse_is_said_before_the_start(user, experiment):
    user.forgive("400.*estimates")
    page = fill_the_form(user, NAME.upper())
    user.sees("已有同名实验")
    page.get_by_label("起点").select_option(f"{TRIAL}/6/ppo/best")
    page.get_by_label("配方").select_option("vision")

    user.sees("无法估计用时")
    user.sees("所选配方的网络类型或尺寸与起点 checkpoint 不同")
    user.add_setting("变量", "inherit", "none, nobody")
    user.sees("起点: There is no policy named 'nobody'")


def test_the_answer_has_the_servers_figures_in_any_order_and_the_causes_of_failures(user, experiment):
    first, _, diverged = experiment["variants"]
    page = user.open("/experiments/1")

    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    expect(page.get_by_role("alert")).to_contain_text(diverged["trials"][0]["error"]["message"])
    expect(user.rows("变体").first).to_contain_text(f"{first['last']['mean_coverage']['mean']:.1%}")
    expect(user.rows("变体").last).to_contain_text("失败 3/3")
    expect(user.button("重试失败的试验")).to_have_count(0)
    coverages = {one["label"]: one["last"]["mean_coverage"]["mean"] for one in experiment["variants"][:2]}
    for is_falling in (True, False):
        user.press("覆盖率（最终）")
        page.reload()
        labels = sorted(coverages, key=coverages.get, reverse=is_falling)
        expect(user.rows("变体")).to_contain_text([*labels, diverged["label"]])
    user.sees(experiment["tensorboard_command"])
    assert len(list(csv.DictReader(user.download("CSV")[1].decode().splitlines()))) == 9


def test_curves_are_drawn_as_means_or_seeds_against_any_axis(user, server, experiment):
    page = user.open("/experiments/1?whole=1")
    chart, first = page.get_by_role("figure"), page.locator("[data-curve]").first
    expect(first.locator(".chart-band")).to_be_attached()

    user.press("游戏步数")
    curve = server.get("experiments/1/curves", against="steps")[0]
    expect(chart).to_contain_text("游戏步数")
    chart.press("Home")
    expect(chart.get_by_role("tooltip")).to_contain_text(f"v1 {curve['label']}{curve['mean'][0]:.1%}")
    user.press("各个种子")
    expect(first.locator(".chart-line")).to_have_attribute("d", re.compile("^(M[^M]+){3}$"))
    page.get_by_role("checkbox", name="v1").uncheck()
    expect(first).to_have_attribute("data-curve", "v2 ppo.lr=0.003")


def test_an_experiment_is_annotated_and_removed(user, server, experiment):
    page = user.open("/experiments/1")
    user.press("编辑备注")
    page.get_by_role("textbox").fill("<i>too high</i>\n第二行")
    user.confirm("保存")
    expect(user.card("实验设计")).to_contain_text("<i>too high</i>\n第二行")

    user.press(f"删除 {NAME}")
    user.confirm("确认删除")
    user.sees("暂无实验")
    assert server.get("experiments") == []


def test_a_row_leads_to_its_trials_and_to_a_comparison_on_their_own_games(user, experiment):
    page = user.open("/experiments/1")
    user.press("显示 v2 ppo.lr=0.003 的试验")
    expect(user.card("v2 ppo.lr=0.003 的试验")).to_be_in_viewport(ratio=0.5)
    user.rows("v2 ppo.lr=0.003 的试验").last.get_by_role("link", name="对比").click()

    chosen = page.get_by_label("策略 A", exact=True).locator("option:checked")
    expect(chosen).to_contain_text(f"{NAME}: ppo.lr=0.003, seed 2")
    expect(page.get_by_label("策略 B", exact=True)).to_have_value("experiments/1/v1-s2/6/ppo/best")
    user.press("开始对比")
    score = experiment["variants"][1]["trials"][2]["score"]
    expect(user.rows("成绩").filter(has_text="v2-s2")).to_contain_text(f"{score['mean_coverage']:.1%}")

    user.open("/experiments/1")
    user.go_to("结果", "对比")
    for letter, variant in (("A", 1), ("B", 2)):
        chosen = page.get_by_label(f"策略 {letter}", exact=True)
        expect(chosen).to_have_value(f"experiments/1/v{variant}-s0/6/ppo/best")


def test_a_trials_history_has_its_own_files_and_leads_to_the_phase_that_it_shares(user, server, experiment):
    page = user.open("/experiments/1?variant=2")
    user.follow("种子 0")
    expect(user.card("6×6 BC")).to_contain_text("与 v1-s0 共用")
    user.card("6×6 PPO").get_by_role("link", name="训练历史").click()

    run = server.get("stages/6/ppo/run", trial=TRIAL)
    assert json.loads(user.download("run.json")[1])["run_id"] == run["run_id"]
    assert b"ppo_loss" in user.download("CSV")[1]
    user.follow(run["ancestry"][0]["name"])
    expect(page.locator('path[data-metric="bc_loss"]')).to_be_attached()
    page.get_by_label("Phase").select_option(label="6×6 PPO")
    expect(user.card("继承链")).to_contain_text("experiments/1/v1-s0/6/ppo")


def test_a_trials_checkpoint_is_pinned_and_its_games_played_exported_and_explained(user, server, experiment):
    page = user.open(f"/history?stage_id=6&phase=ppo&trial={TRIAL}")
    user.go_to("结果", "Checkpoint 列表")
    user.press("固定")
    page.get_by_label("名称").fill("kept")
    user.confirm("固定")
    expect(page.get_by_role("link", name="kept")).to_be_visible()
    assert server.get("pins")[0]["source"].startswith(f"{TRIAL}/6/ppo/")

    user.press("生成 rollouts")
    lost = user.rows("手动 rollouts").filter(has_text=re.compile("撞|饿")).first
    lost.get_by_role("link", name="播放").click()
    assert json.loads(user.download("JSON")[1])["meta"]["size"] == 6
    user.press("为什么输了？")
    expect(user.card("为什么输了？").get_by_role("status")).to_be_visible()
    user.follow("v2-s0")
    expect(user.rows("成绩")).to_contain_text([f"{TRIAL}/6/ppo/best", f"{TRIAL}/6/ppo/latest"])
