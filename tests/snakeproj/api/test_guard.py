import re
from collections import defaultdict

import pytest

CHROME = {"User-Agent": "Mozilla/5.0 Chrome/140"}
RESET = "/api/stages/20/reset"


def was_reset(api):
    return api.get("stages/20")["ppo_status"] == "not_started"


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    "headers",
    [
        CHROME,
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "same-origin"},
        {"Sec-Fetch-Site": "none"},
        {"Sec-Purpose": "prefetch"},
        {"Origin": "null"},
    ],
)
def test_a_plain_browser_request_changes_nothing(api, method, headers):
    reply = api.client.generic(method, RESET, headers=headers)
    assert (reply.status_code, reply.json()["error"]["reason"]) == (403, "browser_request_refused")
    assert not was_reset(api)


def test_every_route_that_acts_is_guarded(api):
    paths = api.client.get("/api/schema?format=json").json()["paths"]
    acting = [path for path, methods in paths.items() if "post" in methods]
    assert len(acting) >= 11
    for path in acting:
        url = path.format_map(defaultdict(lambda: 1, stage_id=20, phase="ppo"))
        assert api.client.post(url, headers=CHROME).status_code == 403, url
        if paths[path].get("get", {}).get("operationId", "").endswith("_by_get"):
            assert api.client.get(url, headers=CHROME).status_code == 403, url


@pytest.mark.parametrize(
    "headers",
    [{}, {"User-Agent": "curl/8"}, {"Sec-Fetch-Mode": "cors"}, CHROME | {"X-Requested-With": "SnakeLab"}],
    ids=["bare", "curl", "node", "console"],
)
def test_scripts_and_the_console_pass(api, headers):
    assert api.client.get(RESET, headers=headers).status_code == 200
    assert was_reset(api)


def test_head_and_options_never_act_and_allow_no_other_origin(api):
    assert api.client.head(RESET).status_code == 405
    preflight = {"Origin": "http://localhost:1", "Access-Control-Request-Headers": "x-requested-with"}
    reply = api.client.options(RESET, headers=preflight)
    assert not [name for name in reply.headers if name.startswith("Access-Control")]
    assert not was_reset(api)


def typed_address(api):
    page = api.client.get(RESET, headers=CHROME | {"Accept": "text/html"})
    assert (page.status_code, page.headers["X-Frame-Options"]) == (403, "DENY")
    assert "This cannot be undone." in page.text
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]}


def test_a_typed_address_shows_a_post_button_that_works(api):
    form = typed_address(api)
    assert not was_reset(api)
    own_page = CHROME | {"Origin": "http://testserver", "Accept": "text/html"}
    assert api.client.post(RESET, form, headers=own_page).status_code == 200
    assert was_reset(api)


def test_a_token_does_not_help_another_port_or_a_get(api):
    form = typed_address(api)
    assert (
        api.client.post(RESET, form, headers=CHROME | {"Origin": "http://testserver:81"}).status_code == 403
    )
    assert api.client.get(RESET, form, headers=CHROME).status_code == 403
    assert api.client.post(RESET, {"csrfmiddlewaretoken": "x" * 64}, headers=CHROME).status_code == 403
    assert not was_reset(api)


@pytest.mark.parametrize("url", [RESET, "/api/stages", "/", "/admin/", "/static/admin/css/base.css"])
def test_an_unknown_host_name_gets_nothing(api, url):
    reply = api.client.get(url, headers={"Host": "rebound.example"})
    assert (reply.status_code, reply.json()["error"]["reason"]) == (400, "bad_host")
    assert not was_reset(api)
