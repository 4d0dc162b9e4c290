"""The files to send, opened from disk with the network off."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

import training
from tests.browser.finished_experiment import NAME, add_finished_experiment
from tests.browser.visitor import Visitor
from tests.support.commands import succeed
from tests.support.html_files import AWKWARD, contents_of
from training import pretrained

REACH_OUT = """(url) => new Promise((resolve) => {
  document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
  fetch(url).catch(() => undefined);
})"""


@pytest.fixture
def receive(browser):
    """The test fails if the page logs an error, or asks for anything but itself."""
    readers = []

    def open_file(path, locale="en-GB", **preferences):
        preferences |= {"offline": True, "reduced_motion": "reduce", "permissions": ["clipboard-write"]}
        readers.append(Visitor(browser, path.as_uri(), locale=locale, **preferences))
        readers[-1].open(path.as_uri())
        return readers[-1]

    yield open_file
    for reader in readers:
        reader.context.close()
    assert [fault for reader in readers for fault in reader.faults] == []


def check_nothing_needs_a_server(reader):
    """Every kind of button is pressed, and every link is followed."""
    page, main = reader.page, reader.page.get_by_role("main")
    troubles = page.locator(".toast.danger, [role=dialog], .placeholder[role=alert], .spinning")
    names = main.locator("button").evaluate_all("all => all.map((it) => it.ariaLabel ?? it.textContent)")
    for name in dict.fromkeys(names):
        for button in main.get_by_role("button", name=name, exact=True).all()[:1]:
            button.dispatch_event("click")
    expect(troubles).to_have_count(0)
    expect(page.get_by_text("not in the file")).to_have_count(0)
    for link in dict.fromkeys(main.get_by_role("link").evaluate_all("all => all.map((it) => it.hash)")):
        main.locator(f'a[href$="{link}"]').first.dispatch_event("click")
        expect(page.get_by_role("region", name="Summary")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("region", name="Verdict")).to_be_visible()


def check_languages_themes_and_phones(reader):
    reader.check_accessibility()
    reader.press("Switch to the dark theme")
    reader.press("中文")
    expect(reader.page.locator("html")).to_have_attribute("data-theme", "dark")
    reader.sees("本文件所含代码和字体的许可证")
    reader.check_phone_width()


def test_a_game_plays_to_its_end_and_its_names_stay_text(receive, tmp_path):
    game = json.loads(pretrained.find("pretrained:30").game.read_text())
    game["meta"]["policy"] = AWKWARD
    (tmp_path / "<b>.json").write_text(json.dumps(game))
    succeed("export", tmp_path / "<b>.json", "--html", tmp_path / "game.html")
    reader = receive(tmp_path / "game.html")

    expect(reader.page.locator(".page-header")).to_have_text(f"<b>.json{AWKWARD}")
    reader.page.keyboard.press("End")
    expect(reader.page.get_by_role("slider")).to_have_value(str(game["summary"]["steps"]))
    expect(reader.page.get_by_role("main").get_by_role("status")).to_contain_text("Won")
    check_nothing_needs_a_server(reader)
    check_languages_themes_and_phones(reader)

    reader.forgive("Content Security Policy")
    assert reader.page.evaluate(REACH_OUT, (tmp_path / "<b>.json").as_uri()) == "connect-src"


def test_two_players_in_one_notebook_keep_apart(receive, tmp_path):
    cells = (training.replay(name)._repr_html_() for name in ("pretrained:10", "pretrained:20"))
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{''.join(cells)}", "utf-8")
    page = receive(tmp_path / "notebook.html").page
    first, second = (page.locator("iframe").nth(index).content_frame for index in (0, 1))

    first.get_by_role("button", name="Next step").click()
    expect(first.get_by_role("slider")).to_have_value("1")
    expect(second.get_by_role("slider")).to_have_value("0")
    expect(second.get_by_role("heading", level=1)).to_have_text("pretrained:20")


BOTS = {
    "straight": "def act(states): return ['S'] * len(states)",
    "<b>left & $x": "def act(states): return ['L'] * len(states)",
    "broken": f"raise ValueError({AWKWARD!r} + __file__)",
}


def test_a_contest_has_its_leaderboard_its_errors_and_games_of_each(receive, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "the class").mkdir()
    for name, code in BOTS.items():
        (tmp_path / "the class" / f"{name}.py").write_text(code, "utf-8")
    command = "compare teacher:tree --size 6 --games 8 --json --html"
    result = succeed(command, tmp_path / "contest.html", tmp_path / "the class").document
    reader = receive(tmp_path / "contest.html")
    page = reader.page

    expect(reader.rows("Leaderboard")).to_contain_text(
        [result["policies"][place["policy"]] for place in result["leaderboard"]]
    )
    reader.sees("</script><!--<img src=x")
    assert str(tmp_path) not in json.dumps(contents_of(tmp_path / "contest.html"))
    expect(reader.card("Repeat it")).to_contain_text("""compare teacher:tree "$HOME"'/the class' --size 6""")
    expect(reader.rows("Games in this file")).to_have_count(4)
    expect(reader.card("Side by side").get_by_role("combobox").get_by_role("option")).to_have_count(2)
    reader.card("Paired differences").get_by_role("combobox").last.select_option(label="C · broken")
    expect(reader.card("Side by side").get_by_role("figure")).to_contain_text(["teacher:tree", "broken"])
    expect(page.locator(".death-map")).to_have_count(2)
    check_nothing_needs_a_server(reader)
    check_languages_themes_and_phones(reader)


def test_the_consoles_buttons_save_a_result_and_a_game(user, server, experiment, receive, tmp_path):
    comparison = server.post("comparisons", policies=["teacher:tree", "bot:greedy"], size=4, games=3)["id"]
    for address, card in (
        (f"/compare/{comparison}", "Scores"),
        ("/experiments/1", "Curves"),
        ("/pretrained/10", "Summary"),
    ):
        name, content = user.download("HTML", user.open(address).locator(".page-header"))
        user.check_phone_width()
        (tmp_path / name).write_bytes(content)
        expect(receive(tmp_path / name).card(card)).to_be_visible()


def test_an_experiment_has_its_curves_its_command_and_games(receive, data_dir, tmp_path):
    add_finished_experiment(data_dir)
    succeed("experiment show 1 --html", tmp_path / "result.html")
    reader = receive(tmp_path / "result.html")
    page = reader.page

    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    expect(reader.rows("Variants")).to_have_count(3)
    expect(reader.card("Repeat it")).to_contain_text(f"experiment run '{NAME}' --stage 6 --recipe fast")
    curve = page.locator(".experiment-curves svg path[d]").last
    drawn = curve.get_attribute("d")
    page.locator(".card", has=curve).get_by_role("combobox").select_option("eval_steps")
    expect(curve).not_to_have_attribute("d", drawn)
    with page.expect_download() as started:
        reader.press("Download CSV")
    assert len(list(csv.DictReader(started.value.path().read_text().splitlines()))) == 9
    expect(reader.rows("Games in this file").first.get_by_role("link")).to_have_text([re.compile("Seed")] * 2)
    check_nothing_needs_a_server(reader)
    check_languages_themes_and_phones(reader)
