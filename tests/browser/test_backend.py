import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

OTHER_PAGE = """<!doctype html>
<link rel="prefetch" href="{reset}?prefetch"><img src="{reset}?image"><iframe src="{reset}?frame"></iframe>
<iframe name="sink"></iframe>
<form method="post" action="{reset}?form" target="sink"><button>Post</button></form>
<a href="{reset}?link">Follow</a>"""

FETCHES = """async (reset) => {
  const plain = ["GET", "POST", "HEAD"].map((method) => fetch(reset, { method, mode: "no-cors" }));
  await Promise.allSettled(plain);
  const asTheConsole = fetch(reset, { method: "POST", headers: { "X-Requested-With": "SnakeLab" } });
  return asTheConsole.then(() => "sent", () => "blocked");
}"""


@pytest.mark.last
def test_losing_the_back_end_shows_the_error_bar_and_a_retry_brings_the_page_back(user, server):
    user.forgive("net::ERR_(CONNECTION|EMPTY|SOCKET|CONTENT_LENGTH)")
    page = user.open("/")
    expect(user.rows("Stage 列表")).to_have_count(3)
    expect(page.locator("canvas")).to_be_visible()

    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("后端不可用")
    expect(user.rows("Stage 列表")).to_have_count(3)
    user.check_accessibility()
    user.press("重试")
    user.is_told("仍然无法连接后端")

    server.start()
    user.press("重试")
    expect(page.get_by_role("banner").get_by_role("alert")).to_be_hidden()
    server.post("stages", size=12)
    expect(user.rows("Stage 列表")).to_have_count(4)


@pytest.fixture
def other_site(tmp_path, mock_server):
    """The port of a second server, whose one page tries to reset Stage 20."""
    (tmp_path / "index.html").write_text(OTHER_PAGE.format(reset=f"{mock_server.url}/api/stages/20/reset"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site.server_port
        site.shutdown()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["another port", "another host"])
def test_a_page_on_another_origin_cannot_reset_a_stage(user, mock_server, other_site, host):
    before = mock_server.stage(20)
    user.open("/stages/20")
    page = user.context.new_page()
    page.goto(f"http://{host}:{other_site}/")

    assert page.evaluate(FETCHES, f"{mock_server.url}/api/stages/20/reset") == "blocked"
    for control, way in (("button", "form"), ("link", "link")):
        with page.expect_response(f"**/reset?{way}") as reply:
            page.get_by_role(control).click()
        assert reply.value.status == 403

    assert before["actions"]["reset"]["allowed"]
    assert mock_server.stage(20) == before
