import re

import pytest
from playwright.sync_api import expect


def stop(user, phase):
    user.press(f"停止 {phase}")
    expect(user.card(f"{phase} 状态")).to_contain_text("已暂停")
    expect(user.page.get_by_text("正在训练", exact=True)).to_be_hidden()


def test_a_newcomer_trains_bc_and_ppo_and_replays_a_game(user, server):
    page = user.open("/")
    page.get_by_role("link", name="Stage 10 详情").click()
    user.sees("暂无训练指标")
    expect(page.get_by_role("radio", name="fast 推荐")).to_be_checked()

    user.press("开始 BC")
    user.sees("正在训练")
    user.watch_the_curve_grow("bc_loss")
    stop(user, "BC")
    user.press("完成 BC")
    user.press("开始 PPO")
    user.watch_the_curve_grow("ppo_loss")
    expect(page.locator('path[data-metric="reward_mean"]')).to_be_attached()
    stop(user, "PPO")

    best = next(it for it in server.stage(10)["eval_rollouts"] if it["phase"] == "ppo" and it["is_best"])
    expect(user.rows("评估回放").first).to_contain_text(f"{best['rollout_id']}Best")
    user.rows("评估回放").first.get_by_role("link", name="播放").click()
    expect(user.card("摘要")).to_contain_text(
        f"覆盖率{best['coverage']:.1%}长度{best['length_max']}步数{best['steps']}"
    )
    user.press("4x")
    user.sees("游戏结束")
    expect(page.get_by_role("group", name="当前 step")).to_contain_text(f"{best['steps']} / {best['steps']}")


def test_a_running_stage_refuses_a_reset_and_holds_the_others_back(user, mock_server):
    page = user.open("/stages/20")
    user.press("恢复 PPO")
    expect(user.button("完成 PPO")).to_be_disabled()
    user.press("初始化")
    user.is_told("无法初始化训练中，请先停止")
    user.check_accessibility()

    user.open("/stages/30")
    expect(page.get_by_role("banner")).to_contain_text("正在训练Stage 20 · PPO")
    user.button("恢复 BC").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("已有 Stage 正在训练")


@pytest.mark.last
def test_a_killed_worker_is_reported_with_its_log_and_stop_repairs_the_stage(user, server):
    page = user.open("/stages/10")
    user.press("开始 BC")
    server.wait_for_stage(10, lambda stage: stage["last_eval"], "the first eval")
    server.child("training-worker").kill()

    report = page.get_by_role("alert").filter(has_text="异常退出原因")
    expect(report).to_contain_text("was killed")
    expect(report.get_by_role("log")).to_contain_text("cpu")
    expect(page.get_by_text("正在训练", exact=True)).to_be_hidden()
    user.check_accessibility()
    if server.stage(10)["bc_status"] == "running":
        user.press("停止 BC")
    expect(user.button("恢复 BC")).to_be_enabled()


def test_a_reset_clears_the_current_phase_only_and_the_next_start_can_inherit(user, mock_server):
    page = user.open("/stages/20")
    for phase in ("PPO", "BC"):
        user.press("初始化")
        expect(page.get_by_role("dialog")).to_contain_text(f"当前阶段（{phase}）")
        user.press("确认初始化")
        user.is_told("初始化成功")
        expect(user.card(f"{phase} 状态")).to_contain_text("未开始")
        assert bool(mock_server.stage(20)["metrics"]["bc"]) == (phase == "PPO")
    user.sees("暂无评估回放")

    user.press("开始 BC")
    expect(page.get_by_role("radio", name="继承 best")).to_be_checked()
    page.get_by_role("radio", name="继承 latest").check()
    user.check_accessibility()
    user.confirm("开始 BC")
    user.is_told("BC 已开始")
    run = (mock_server.data_dir / "stages" / "20" / "bc" / "run.json").read_text()
    assert re.search(r'"path": ?"[^"]*10/ppo/checkpoints/latest/', run)


def test_a_completed_stage_can_be_reopened(user, mock_server):
    user.open("/stages/10")
    user.press("重新打开 PPO")

    expect(user.card("Stage 状态")).to_contain_text("进行中")
    expect(user.button("恢复 PPO")).to_be_enabled()
