"""A set's pages, in Chinese and on a phone."""

from playwright.sync_api import expect

START = {"snake": [[1, 0], [0, 0]], "dir": "R"}


def save(server, name, actions):
    trace = {"start": START, "actions": actions, "foods": [[3, 3]]}
    return server.post("demos", name=name, rollout={"meta": {"size": 4}, "trace": trace})["game_id"]


def test_a_game_is_trimmed_beside_its_board_and_a_set_and_its_clone_link_to_each_other(user, server):
    save(server, "我的", "SS")
    page = user.open(f"/demos/我的/{save(server, '我的', 'SSRS')}?step=2")
    user.check_phone_width()
    user.card("裁剪").evaluate("card => card.scrollIntoView()")
    for part in (user.button("到这里结束"), page.locator("canvas"), page.get_by_role("slider")):
        expect(part).to_be_in_viewport(ratio=1)
    user.press("到这里结束")
    user.press("裁剪")
    user.confirm("裁剪")
    user.is_told("两局已合为一局")

    user.follow("我的")
    user.press("克隆这组")
    user.confirm("克隆")
    expect(page.get_by_role("heading", level=1)).to_contain_text("我的 的克隆")
    user.follow("我的")
    user.follow("我的 的克隆")
    expect(user.card("克隆")).to_be_visible()
