"""How long a run will take, and the ways to end it sooner."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(autouse=True)
def small_stage(server):
    server.post("stages", size=4)


def test_a_run_of_hours_says_so_and_is_switched_to_the_quicker_recipe(user, server):
    page = user.open("/stages/4")
    page.get_by_role("radio", name="vision").check()
    user.check_accessibility()
    page.get_by_text("种子与配置：默认").click()
    user.add_setting("配置", "bc.budget_rounds", "10000000")  # hours, however quick a tiny round is
    user.press("开始 BC")
    expect(user.card("BC 状态")).to_contain_text("剩余预算约需")
    server.wait_for_save(4, "bc")
    user.check_phone_width()

    user.press("改用 fast")
    user.check_accessibility()
    user.button("清空并开始 BC").dblclick()
    user.is_told("BC 已改用 fast 开始")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(user.card("BC 状态")).to_contain_text("fast")
    assert {pin["recipe"] for pin in server.get("pins")} == {"vision"}


def test_a_stop_offers_to_skip_the_eval_and_a_double_click_does_not(user, server):
    page, stops = user.open("/stages/4"), []
    page.on("request", lambda it: it.url.endswith("/stop") and stops.append(it.post_data_json))
    user.press("开始 BC")
    server.wait_for_stage(4, lambda stage: stage["probe"]["alive"], "the start")
    server.wait_for_save(4, "bc")

    # A tiny eval would be over before anyone could skip it.
    with server.frozen("training-worker"):
        user.button("停止 BC").dblclick(delay=100)
        expect(user.button("跳过 eval")).to_be_enabled()
        assert not any(stops)
        user.press("跳过 eval")
        user.is_told("已跳过 eval")
    expect(user.card("BC 状态")).to_contain_text("已暂停")
    expect(user.card("BC 状态")).to_contain_text("每轮约")
    assert stops[-1] == {"skip_eval": True}


def test_bc_pauses_at_its_target_and_ppo_at_its_budget(user, server):
    page = user.open("/stages/4")
    page.get_by_text("何时暂停").click()
    page.get_by_label("目标覆盖率").fill("30%")
    user.press("开始 BC")
    user.sees("已达到目标覆盖率")

    user.press("完成 BC")
    page.get_by_text("何时暂停：仅手动停止").click()
    page.get_by_label("轮数预算").check()
    user.check_phone_width()
    user.press("开始 PPO")
    user.sees("已自动暂停：预算已用完")
    expect(user.card("PPO 状态")).to_contain_text("已完成 2 轮，预算 2 轮")
