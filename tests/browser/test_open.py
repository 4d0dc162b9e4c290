import json
import os

from playwright.sync_api import expect

from rollouts.export.full_form import full_form
from tests.browser.python_games import FOLDER

DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.json"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def bare(ending):
    game = json.loads((FOLDER / f"{ending}.json").read_bytes())
    steps = [{name: step[name] for name in ("snake", "food", "dir", "action")} for step in game["steps"]]
    return {"meta": {"size": game["meta"]["size"]}, "steps": steps}


def choose(user, name, content):
    with user.page.expect_file_chooser() as asked:
        user.press("选择文件")
    asked.value.set_files({"name": name, "mimeType": "application/json", "buffer": content})


def test_bare_steps_as_windows_saves_them_are_played_and_judged_by_the_teacher(user):
    page, game = user.open("/pins"), bare("wall")
    user.go_to("结果", "打开文件")
    for encoding in ("utf-16", "utf-8-sig"):
        choose(user, f"<b>{encoding}.json", json.dumps(game).encode(encoding))
        expect(page.get_by_role("heading", level=1)).to_have_text(f"<b>{encoding}.json")
        expect(page.get_by_role("slider")).to_have_attribute("max", str(len(game["steps"])))
    user.press("跳到结尾")
    user.sees("游戏结束：撞墙")

    user.press("上一步")
    user.press("显示策略的想法")
    fatal = page.locator(f'.dial[data-move="{game["steps"][-1]["action"]}"]')
    expect(fatal.locator(".unsafe")).to_be_visible()
    user.check_accessibility()
    user.check_phone_width()


def test_a_dropped_game_stays_when_a_bad_file_is_refused_by_its_step_and_our_long_form_opens(user, tmp_path):
    page, game = user.open("/open"), bare("win")
    user.sees("把 rollout 文件拖到这里")
    page.evaluate(DROP, (FOLDER / "too_slow.json").read_text())
    expect(user.card("摘要")).to_contain_text("超时")

    choose(user, "notes.txt", b"not a game")
    expect(page.get_by_role("alert")).to_contain_text("无法打开 notes.txt它不是 JSON")
    del game["steps"][5]
    choose(user, "gap.json", json.dumps(game).encode())
    expect(page.get_by_role("alert")).to_contain_text("step 5：“snake”")
    expect(page.get_by_role("heading", level=1)).to_have_text("dropped.json")

    won, long_form = json.loads((FOLDER / "win.json").read_bytes()), tmp_path / "long.json"
    long_form.write_bytes(b"".join(full_form(won | {"steps": []})))
    os.truncate(long_form, 260_000_000)
    page.locator("input[type=file]").set_input_files(long_form)
    expect(page.get_by_role("slider")).to_have_attribute("max", str(won["summary"]["steps"]))
