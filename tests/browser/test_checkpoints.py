from playwright.sync_api import expect

MANUAL = "手动 rollouts"


def made_at(server, checkpoint):
    games = server.get("rollouts", stage_id=20, phase="bc", source="manual", checkpoint_id=checkpoint)
    assert len(games) == 10
    return games[0]["created_at_ms"]


def test_manual_rollouts_are_generated_overwritten_and_played(user, mock_server):
    page = user.open("/stages/20")
    user.go_to("结果", "Checkpoint 列表")
    expect(page.get_by_label("Stage", exact=True)).to_have_value("20")
    user.press("BC")
    expect(user.button("BC")).to_have_attribute("aria-pressed", "true")
    # The choice lives in the address, so the radio follows a moment after the click.
    oldest = page.get_by_role("table", name="latest").get_by_role("radio", name="000000000")
    oldest.click()
    expect(oldest).to_be_checked()
    user.sees("暂无手动 rollouts")

    user.press("生成 rollouts")
    user.is_told("rollouts 已生成")
    expect(user.rows(MANUAL)).to_have_count(10)
    first = made_at(mock_server, "000000000")

    page.reload()
    user.press("生成 rollouts")
    expect(page.get_by_role("dialog")).to_contain_text("000000000 已存在 manual rollouts")
    user.press("确认覆盖")
    user.is_told("rollouts 已生成")
    assert made_at(mock_server, "000000000") > first

    expect(user.rows(MANUAL)).to_have_count(10)
    user.rows(MANUAL).last.get_by_role("link", name="播放").click()
    expect(user.card("动作概率").get_by_role("listitem")).to_have_count(3)


def test_a_checkpoint_whose_file_is_gone_cannot_generate(user, mock_server):
    for path in (mock_server.data_dir / "stages" / "30" / "bc" / "checkpoints").rglob("*.pt"):
        path.unlink()
    page = user.open("/checkpoints?stage_id=30")

    expect(page.get_by_role("note")).to_contain_text("文件缺失或损坏")
    expect(user.button("生成 rollouts")).to_be_disabled()
