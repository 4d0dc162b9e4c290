import pytest

from stages.formats import curriculum


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        (b'{"size": ', "application/json", 400),
        (b"[12]", "application/json", 400),
        (b"\xff\xfe", "application/json", 400),
        (b"[" * 30_000, "application/json", 400),
        (b'{"size": ' + b"9" * 5000 + b"}", "application/json", 400),
        (b'{"size": "\\ud800"}', "application/json", 400),
        (b"size", "multipart/form-data", 400),
        (b"a=1&" * 2000, "application/x-www-form-urlencoded", 400),
        (b"size: 12", "text/yaml", 415),
        (b" " * 70_000, "application/json", 413),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("accept", ["application/json", "text/html"])
def test_a_malformed_body_is_a_4004(client, body, content_type, status, accept):
    reply = client.generic("POST", "/api/stages", body, content_type, headers={"Accept": accept})
    assert (reply.status_code, "4004" in reply.text) == (status, True)


def test_text_that_is_not_unicode_can_be_named_in_an_error(client):
    reply = client.post("/api/stages/10/bc/start", b'{"recipe": "\\ud800"}', "application/json")
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, 4004)


@pytest.mark.parametrize(
    ("method", "url", "status", "reason"),
    [
        ("GET", "/api/nothing", 404, "no_route"),
        ("GET", "/api/stages/ten", 404, "no_route"),
        ("GET", "/api/stages?format=xml", 404, "no_route"),
        ("DELETE", "/api/stages/10", 405, "method_not_allowed"),
        ("GET", "/api/stages/10/pause", 405, "method_not_allowed"),
    ],
)
def test_a_wrong_route_or_method_has_the_same_shape(client, method, url, status, reason):
    reply = client.generic(method, url)
    assert (reply.status_code, reply.json()["error"]["reason"]) == (status, reason)


def test_a_fault_in_the_server_is_a_5001(api, monkeypatch):
    monkeypatch.setattr(curriculum, "listed_sizes", lambda: 1 / 0)
    assert api.refusal("get", "stages") == (500, 5001, "internal_error")


def test_a_users_text_stays_text_in_the_browsable_api(client):
    reply = client.get("/api/rollouts?phase=<script>alert(1)</script>", headers={"Accept": "text/html"})
    assert "&lt;script&gt;alert(1)" in reply.text
    assert "<script>alert(1)" not in reply.text
