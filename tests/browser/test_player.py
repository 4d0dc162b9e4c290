import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

GAME = "000000036-1"
ADDRESS = f"/rollouts/{GAME}?stage_id=10&phase=ppo&source=eval"
AXIS_ROOM = 22

# Reads each cell just above its middle, clear of its number, and tells the pieces by their colours.
READ_BOARD = """([size, margin]) => {
  const canvas = document.querySelector("canvas");
  const side = (canvas.width - 2 * margin) / size;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const pieces = { head: [], body: [], food: [], empty: [] };
  for (let y = 0; y < size; y++) for (let x = 0; x < size; x++) {
    const [left, top] = [x + 0.38, y + 0.25].map((cells) => Math.round(margin + cells * side));
    const at = 4 * (top * canvas.width + left);
    const [red, green, blue] = data.slice(at, at + 3);
    pieces[red < 120 ? "body" : green < 120 ? "food" : blue < 120 ? "head" : "empty"].push([x, y]);
  }
  return pieces;
}"""


@pytest.fixture
def game_file(mock_server):
    return next((mock_server.data_dir / "stages/10/ppo/evals/latest").rglob(f"rollout_{GAME}.json"))


def rewrite(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))
    return document


def drawn(page):
    expect(page.locator("canvas")).to_be_visible()
    pieces = page.evaluate(READ_BOARD, [10, AXIS_ROOM])
    return {name: sorted(pieces[name]) for name in ("head", "body", "food")}


def pieces_of(step):
    return {"head": step["snake"][:1], "body": sorted(step["snake"][1:]), "food": [step["food"]]}


def test_the_canvas_shows_the_very_board_that_python_recorded(user, game_file):
    steps = json.loads(game_file.read_text())["steps"]
    page = user.open(f"{ADDRESS}&step=400")
    assert drawn(page) == pieces_of(steps[400])

    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"step=401\b"))
    page.reload()
    assert drawn(page) == pieces_of(steps[401])

    user.press("下一个食物")
    after_meal = next(step["t"] + 1 for step in steps[401:] if step["info"]["ate"])
    expect(page.get_by_role("slider")).to_have_value(str(after_meal))
    assert drawn(page) == pieces_of(steps[after_meal])

    user.press("跳到结尾")
    user.sees("获胜：吃满了整张地图")
    assert len(drawn(page)["body"]) == 99


def test_a_zoomed_board_follows_the_head(user, game_file):
    steps = json.loads(game_file.read_text())["steps"]
    in_the_corner = next(step["t"] for step in steps if min(step["snake"][0]) >= 8)
    page = user.open(f"{ADDRESS}&step={in_the_corner}")
    fitted = page.locator("canvas").bounding_box()["width"] - 2 * AXIS_ROOM
    page.get_by_role("group", name="缩放").get_by_text("2x").click()
    expect(page.locator("canvas")).to_have_css("width", f"{2 * fitted + 2 * AXIS_ROOM:.0f}px")

    frame = page.get_by_role("group", name="地图（可滚动）")
    expect(frame).not_to_have_js_property("scrollLeft", 0)
    expect(frame).not_to_have_js_property("scrollTop", 0)


def test_no_click_takes_the_keys_from_the_player(user, game_file):
    page = user.open(f"{ADDRESS}&step=0")
    page.get_by_role("group", name="缩放").get_by_text("2x").click()
    page.get_by_role("group", name="地图（可滚动）").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_value("1")

    user.download("JSON")
    page.keyboard.press("Space")
    expect(user.button("暂停")).to_be_visible()

    page.keyboard.press("ArrowRight")  # which pauses, so that the game cannot reach its end by itself
    expect(user.button("暂停")).to_be_hidden()
    user.button("跳到结尾").focus()
    page.keyboard.press("Space")
    user.sees("获胜：吃满了整张地图")


def test_the_timeline_can_be_dragged(user, game_file):
    slider = user.open(f"{ADDRESS}&step=0").get_by_role("slider")
    middle = {"x": slider.bounding_box()["width"] / 2, "y": 26}
    slider.drag_to(slider, source_position={"x": 8, "y": 26}, target_position=middle)
    assert int(slider.input_value()) == pytest.approx(int(slider.get_attribute("max")) / 2, rel=0.02)


def test_a_file_of_bare_steps_is_drawn_in_its_own_coordinate_system(user, game_file):
    def turn_upside_down(document):
        del document["trace"]
        document["meta"] |= {"coord_origin": "bottom-left", "row_dir": "up"}

    step = rewrite(game_file, turn_upside_down)["steps"][200]
    flipped = {name: sorted([x, 9 - y] for x, y in cells) for name, cells in pieces_of(step).items()}

    assert drawn(user.open(f"{ADDRESS}&step=200")) == flipped


def test_a_game_is_downloaded_in_full_and_as_a_gif_until_its_file_is_gone(user, game_file):
    steps = json.loads(game_file.read_text())["steps"]
    rewrite(game_file, lambda it: it["steps"].clear())
    user.open(f"{ADDRESS}&step=0")

    assert json.loads(user.download("JSON")[1]) == json.loads(game_file.read_text())
    name, content = user.download("全部步骤")
    assert (name, json.loads(content)["steps"]) == (f"snake-10-ppo-eval-{GAME}.json", steps)
    name, content = user.download("GIF")
    assert name == f"snake-10-ppo-eval-{GAME}.gif"
    assert Image.open(io.BytesIO(content)).is_animated

    user.forgive("404.*export")
    game_file.unlink()
    user.press("下载 JSON")
    user.is_told("下载失败文件缺失")


def test_a_missing_rollout_gives_an_error_and_plays_after_a_retry(user, game_file):
    user.forgive(f"404.*{GAME}")
    content = game_file.read_bytes()
    game_file.unlink()
    page = user.open(ADDRESS)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(f"回放失败文件缺失.*{game_file.name}"))
    user.check_accessibility()

    game_file.write_bytes(content)
    user.press("重试")
    expect(user.card("摘要")).to_contain_text("100%")


@pytest.mark.parametrize("with_trace", [False, True])
def test_a_missing_step_interrupts_the_replay(user, game_file, with_trace):
    rewrite(game_file, lambda it: (it["steps"].pop(6), with_trace or it.pop("trace")))
    page = user.open(ADDRESS)

    expect(page.get_by_role("alert")).to_contain_text("轨迹数据不完整")
    expect(page.get_by_role("slider")).to_have_value("6")
    expect(user.button("播放")).to_be_visible()


def test_a_trace_cut_short_is_called_incomplete(user, game_file):
    user.forgive(f"404.*{GAME}")
    rewrite(game_file, lambda it: (it["steps"].clear(), it["trace"].update(actions="SS")))

    expect(user.open(ADDRESS).get_by_role("alert")).to_contain_text("轨迹数据不完整")
