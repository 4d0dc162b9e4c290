import json
import re

from playwright.sync_api import expect

from training import pretrained

CARD = "预训练策略"


def test_a_newcomer_sees_a_pretrained_policy_play_and_what_made_it(user, server):
    policy = server.get("pretrained")[0]
    page, card = user.open("/"), user.card(CARD)

    expect(card.get_by_role("img", name=re.compile(r"长度 \d\d"))).to_be_visible()
    expect(card).to_contain_text(f"获胜平均步数{int(policy['score']['mean_steps_to_win'] + 0.5):,}")
    expect(card.get_by_role("group", name=f"随机种子 {policy['seed']}")).to_contain_text(policy["command"])
    card.get_by_text("配置", exact=True).click()
    expect(card.get_by_text(f"teacher{policy['settings']['snake']['teacher']}")).to_be_visible()
    user.check_phone_width()

    user.follow("在播放器中打开")
    user.press("跳到结尾")
    user.sees("获胜：吃满了整张地图")
    page.reload()
    recorded = json.loads(pretrained.find(policy["name"]).game.read_text())
    assert len(json.loads(user.download("全部步骤")[1])["steps"]) == recorded["summary"]["steps"]
    user.check_accessibility()


def test_each_pretrained_policy_fills_its_board_on_the_first_page(visit):
    user = visit(reduced_motion="reduce")
    user.open("/")
    for size in (10, 20, 30):
        user.press(f"{size}×{size}")
        expect(user.card(CARD).get_by_role("img", name=f"长度 {size * size}")).to_be_visible()
        expect(user.card(CARD)).to_contain_text(f"获胜pretrained:{size}")
