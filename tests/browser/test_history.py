import csv
import json

from playwright.sync_api import expect

CURVES = ("coverage", "win_rate", "steps_to_win", "eval_steps", "ppo_loss", "kl", "entropy")


def test_a_phases_history_has_its_curves_its_files_and_its_ancestry(user, mock_server):
    history, run = mock_server.get("stages/20/ppo/history"), mock_server.get("stages/20/ppo/run")
    page = user.open("/stages/20")
    user.follow("完整历史")

    leading = [curve for curve in history["series"] if curve["name"] in CURVES]
    for curve in leading:
        chart = page.get_by_role("figure", name=f"{curve['name']} 随")
        chart.press("Home")
        expect(chart.get_by_role("tooltip")).to_contain_text(f"episode {curve['episodes'][0]}{curve['name']}")
    expect(page.get_by_role("figure")).to_have_count(len(leading))
    user.sees(history["tensorboard_command"])
    rows = list(csv.DictReader(user.download("CSV")[1].decode().splitlines()))
    assert int(rows[-1]["episode"]) == history["episode"]

    assert json.loads(user.download("run.json")[1])["run_id"] == run["run_id"]
    expect(page.get_by_role("group", name="重跑")).to_contain_text(run["repeat_command"])
    expect(user.card("复现")).to_contain_text(f"配方{run['recipe']}算法PPO随机种子{run['seed']}")
    expect(user.card("版本")).to_contain_text(f"torch{run['versions']['torch']}")
    batch_size = next(one for one in run["settings"] if one["key"] == "bc.batch_size")
    expect(user.card("配置")).to_contain_text(f"batch_size（配方：{batch_size['default']}） 128")

    user.follow(run["ancestry"][0]["name"])
    expect(page.locator('path[data-metric="bc_loss"]')).to_be_attached()


def test_an_open_history_follows_a_phase_from_its_start_to_its_reset(user, server):
    user.open("/history")
    user.sees("该 Stage 尚未训练 BC")

    server.post("stages/10/bc/start")
    user.watch_the_curve_grow("bc_loss")
    expect(user.card("继承链")).to_contain_text("从未训练的网络开始")
    server.pause(10)
    expect(user.card("训练曲线")).to_contain_text(f"episode {server.stage(10)['bc_episode']:,}已暂停")
    unbroken = server.get("stages/10/bc/run")["unbroken_episode"]
    expect(user.card("复现")).to_contain_text(f"直到 episode {unbroken:,}（")

    user.forgive("404.*bc/run")
    server.post("stages/10/reset")
    user.sees("该 Stage 尚未训练 BC")
