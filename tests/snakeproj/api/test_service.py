import io

import pytest
from django.core.management import call_command

from tests.system.serving import ROOT


def test_the_committed_openapi_file_is_fresh():
    generated = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=generated)
    advice = "Run: uv run manage.py spectacular --file docs/openapi.yaml"
    assert generated.getvalue() == (ROOT / "docs" / "openapi.yaml").read_text(), advice


def test_recipes_are_shown_with_the_servers_overrides(api, settings):
    settings.SNAKE_OVERRIDES = {"ppo.lr": 0.5}
    recipes = api.get("recipes")["recipes"]
    shown = {it["name"]: (it["network"], it["settings"]["ppo"]["lr"]) for it in recipes}
    assert shown == {
        "standard": ("vit", 0.5),
        "vision": ("vit", 0.5),
        "fast": ("compact", 0.5),
        "scratch": ("compact", 0.5),
    }


def test_the_figures_count_every_saved_checkpoint(api):
    latest = api.get("checkpoints?type=latest")
    stats = api.get("stats")
    assert stats["checkpoints"] == len(latest)
    assert stats["coverage"]["bc"]["max"] == max(it["coverage"] for it in latest if it["phase"] == "bc")


@pytest.mark.slow
def test_each_route_that_the_root_lists_can_be_browsed(api):
    routes = api.client.get("/api").json()
    assert "stages" in routes
    for url in routes.values():
        assert api.client.get(url, headers={"Accept": "text/html,*/*;q=0.8"}).status_code == 200, url


@pytest.mark.parametrize("url", ["/", "/stages/10", "/checkpoints", "/rollouts/000000012-1"])
def test_each_console_route_survives_a_reload(client, url):
    reply = client.get(url)
    assert "/static/console/" in reply.text
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
