import re

from playwright.sync_api import expect

from tests.support.folders import use_data_dir
from tests.training.algorithms.rl_loop.games import store_a_lost_game

QUICK = "rl_loop: {effort: {eval_games: 4, held_out_games: 8}, training: {eval_interval: 5, patience: 9999}}"


def test_the_player_marks_the_move_that_lost_a_game_and_plays_the_alternative(user, mock_server):
    use_data_dir(mock_server.data_dir)
    rollout_id, fatal_step = store_a_lost_game()
    page = user.open(f"/rollouts/{rollout_id}?stage_id=10&phase=bc&source=manual&step=0")

    user.press("为什么输了？")
    expect(user.card("为什么输了？")).to_contain_text(f"关键一步：step {fatal_step}直行会撞墙。")
    timeline = page.get_by_role("slider")
    expect(timeline).to_have_value(str(fatal_step))
    played, instead = user.card("Rollout 播放").get_by_role("figure").all()
    expect(played).to_contain_text("实际：直行")
    expect(instead).to_contain_text("改为")
    user.check_accessibility()

    timeline.fill(str(fatal_step + 1))
    expect(played.get_by_role("status")).to_contain_text("墙")
    expect(instead.get_by_role("status")).to_be_empty()
    user.press(f"关键一步：step {fatal_step}")
    expect(timeline).to_have_value(str(fatal_step))

    last = timeline.get_attribute("max")
    user.press("跳到结尾")
    expect(page).to_have_url(re.compile(f"step={last}&.*why="))
    page.reload()
    expect(timeline).to_have_value(last)

    user.check_phone_width()
    user.button("下载 JSON").scroll_into_view_if_needed()
    expect(user.card("为什么输了？")).to_be_in_viewport(ratio=0.99)
    user.press("对比播放")
    for part in (played, instead, user.button("重播")):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_a_run_is_started_stopped_resumed_and_removed_from_the_console(user, server):
    page = user.open("/evolve")
    user.press("开始运行")
    user.press("Gymnasium 环境")
    page.get_by_label("起点").fill("CliffWalking")
    page.get_by_label("配置").fill(QUICK)
    user.confirm("开始运行")

    user.sees("RL Loop 运行中")
    user.sees("这局为什么输了？")
    user.sees("成功判定: cliff_goal")
    assert server.request("POST", "stages/10/bc/start").json()["error"]["reason"] == "slot_busy"
    user.check_accessibility()
    commands = []
    page.on("request", lambda it: it.method == "POST" and commands.append(it.url))
    user.button("停止").dblclick(delay=100)
    user.sees("已暂停")
    assert len(commands) == 1, "A second stop skips the last comparison."

    page.reload()
    user.press("继续")
    user.press("停止")
    user.sees("已暂停")
    assert server.stage(10)["bc_status"] == "not_started"

    number = server.get("evolve")[0]["run"]
    user.follow("RL Loop")
    user.press(f"删除运行 {number}")
    user.check_accessibility()
    user.confirm("确认删除")
    user.is_told(f"已删除运行 {number}")
    expect(page.get_by_role("link", name=f"运行 {number}")).to_be_hidden()
    assert number not in [run["run"] for run in server.get("evolve")]


def test_a_lost_game_that_was_replaced_is_not_taken_for_the_new_one(user, mock_server):
    user.forgive("409")
    use_data_dir(mock_server.data_dir)
    rollout_id, _ = store_a_lost_game()
    page = user.open(f"/rollouts/{rollout_id}?stage_id=10&phase=bc&source=manual&step=1")
    expect(page).to_have_url(re.compile("created_at_ms="))
    expect(user.button("下载 全部步骤")).to_contain_text("kB")
    step_link, checkpoint = page.url, rollout_id.partition("-")[0]
    mock_server.wait_for_job(mock_server.post(f"checkpoints/{checkpoint}/rollouts", stage_id=10, phase="bc"))

    for form in ("JSON", "全部步骤", "GIF"):
        user.press(f"下载 {form}")
        user.is_told("下载失败这局已被替换")
    user.press("为什么输了？")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("这局已被替换")

    user.open(step_link)
    user.sees("这局已被替换")
    user.check_accessibility()
    user.follow("打开新的一局")
    expect(page.locator("canvas")).to_be_visible()
