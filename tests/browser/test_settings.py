import json

from playwright.sync_api import expect

from tests.system.serving import ROOT
from training.settings.phase import PHASE_SETTINGS

CHINESE = ROOT / "frontend/src/i18n/meanings.zh.json"


def test_every_setting_has_its_meaning_in_chinese():
    """The file's keys are the English meanings, so one that is reworded must be translated again."""
    translated = {
        english for english, it in json.loads(CHINESE.read_text("utf-8")).items() if not it.isascii()
    }

    assert translated == {setting.meaning for setting in PHASE_SETTINGS.catalogue.values()}


def settings_of(server, phase):
    run = server.get(f"stages/10/{phase}/run")
    return run["seed"], {one["key"]: one["value"] for one in run["settings"]}


def test_each_phase_starts_with_the_seed_and_the_settings_typed_for_it(user, server):
    page = user.open("/stages/10")
    page.get_by_text("种子与配置：默认").click()
    page.get_by_label("随机种子").fill("７")
    rate = user.add_setting("配置", "bc.lr", "-1")
    expect(rate).to_have_accessible_description(
        "“-1”不合法。 可取值：数值（不小于 0）。 初始学习率。 fast 配方中为 0.002。"
    )
    expect(user.button("开始 BC")).to_be_disabled()
    user.check_accessibility()
    user.check_phone_width()
    rate.fill("４e-3")
    user.sees("种子与配置：随机种子 7, bc.lr=0.004")
    user.press("开始 BC")
    user.is_told("BC 已开始")
    server.wait_for_save(10, "bc")
    server.pause(10)
    user.press("完成 BC")

    page.get_by_text("种子与配置：默认").click()
    user.add_setting("配置", "ppo.clip", "0.3")
    user.press("开始 PPO")
    user.is_told("PPO 已开始")
    (bc_seed, bc), (ppo_seed, ppo) = settings_of(server, "bc"), settings_of(server, "ppo")
    assert (bc_seed, bc["bc.lr"], ppo_seed, ppo["ppo.clip"]) == (7, "0.004", 7, "0.3")
