from playwright.sync_api import expect

NAME = "<img src=x> 基线 100% #1?"


def parent_of(server, size):
    return server.get(f"stages/{size}/bc/run")["ancestry"][0]["name"]


def pin(user, name):
    user.page.get_by_label("名称").fill(name)
    user.confirm("固定")


def test_a_checkpoint_is_pinned_under_any_text_and_unpinned_after_a_question(user, mock_server):
    user.forgive("400.*pins")
    page = user.open("/checkpoints?stage_id=10&phase=bc&checkpoint=000000000")
    user.press("固定")
    expect(page.get_by_role("dialog").get_by_role("button", name="固定")).to_be_disabled()
    pin(user, "a/b")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("不能包含 /")
    pin(user, NAME)
    user.is_told(f"已固定为 {NAME}")

    user.follow(NAME)
    expect(user.rows("已固定")).to_contain_text(f"{NAME}10/bc/000000000")
    user.check_accessibility()
    user.check_phone_width()
    user.press(f"删除 {NAME}")
    user.confirm("取消")
    assert [one["name"] for one in mock_server.get("pins")] == [NAME]
    user.press(f"删除 {NAME}")
    user.confirm("确认删除")
    user.sees("暂无固定的 checkpoint")
    assert mock_server.get("pins") == []


def test_a_new_stage_is_started_from_a_pin(user, mock_server):
    mock_server.post("pins", policy="20/ppo/best", name=NAME)
    mock_server.post("stages", size=6)
    page = user.open("/pins")
    user.press("由此开始训练")
    user.confirm("开始 BC")

    expect(page.get_by_role("heading", level=1)).to_have_text("Stage 6")
    user.open("/history?stage_id=6")
    expect(user.card("继承链").get_by_role("listitem").nth(1)).to_contain_text(NAME)


def test_a_start_from_a_policy_is_greyed_where_the_stage_would_refuse_it(user, server):
    page = user.open("/")
    user.press("由此开始训练")
    page.get_by_label("Stage", exact=True).select_option("20")

    expect(user.button("开始 BC")).to_be_disabled()
    expect(user.button("开始 BC")).to_have_accessible_description("前置 Stage 尚未完成")


def test_the_smallest_stage_can_start_from_a_pretrained_policy(user, server):
    user.open("/stages/10").get_by_label("起点").select_option("pretrained:20")
    user.press("开始 BC")

    user.is_told("BC 已开始")
    assert parent_of(server, 10) == "pretrained:20"


def test_a_later_stage_can_inherit_a_pretrained_policy(user, mock_server):
    mock_server.post("stages", size=12)
    page = user.open("/stages/12")
    user.press("开始 BC")
    page.get_by_role("radio", name="预训练").check()
    page.get_by_label("策略", exact=True).select_option("pretrained:20")
    user.confirm("开始 BC")

    user.is_told("BC 已开始")
    assert parent_of(mock_server, 12) == "pretrained:20"


def test_a_pin_whose_weights_are_gone_is_flagged_and_can_only_be_unpinned(user, mock_server):
    mock_server.post("pins", policy="10/ppo/best", name="kept")
    user.open("/pins")
    expect(user.button("由此开始训练")).to_be_visible()
    next((mock_server.data_dir / "pins").rglob("weights.pt")).unlink()

    row = user.rows("已固定")
    expect(row).to_contain_text("文件缺失或损坏")
    expect(row.locator("a, button")).to_have_accessible_name("删除 kept")
