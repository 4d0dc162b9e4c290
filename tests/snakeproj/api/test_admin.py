import pytest

LISTS = ["stages/stage", "stages/phase", "stages/checkpoint", "rollouts/rollout"]


def shown(api, page, query=""):
    reply = api.client.get(f"/admin/{page}/?{query}")
    assert reply.status_code == 200
    return list(reply.context["cl"].result_list)


def test_the_index_offers_the_four_lists_and_no_accounts(api):
    text = api.client.get("/admin/").text
    assert all(f"/admin/{page}/" in text for page in LISTS)
    assert "/admin/auth/" not in text


@pytest.mark.slow
@pytest.mark.parametrize("page", LISTS)
def test_every_column_sorts_and_every_filter_link_works(api, page):
    changes = api.client.get(f"/admin/{page}/").context["cl"]
    for column in range(len(changes.list_display)):
        assert len(shown(api, page, f"o=-{column}")) == len(changes.result_list)
    for spec in changes.filter_specs:
        _, *choices = spec.choices(changes)
        counts = [len(shown(api, page, f"{choice['query_string'][1:]}&all=")) for choice in choices]
        assert sum(counts) == changes.result_count


def test_filters_search_and_sorting_choose_the_right_rows(api):
    rows = shown(api, "stages/checkpoint", "stage=10&phase__exact=bc&shelf__exact=latest&o=-0")
    assert [row.episode for row in rows] == [48, 36, 24, 12, 0]
    assert [row.stage_id for row in shown(api, "stages/stage", "q=paused")] == [20, 30]
    games = shown(api, "rollouts/rollout", "q=MANUAL+000000048&is_best__exact=1")
    assert [(game.stage_id, game.source, game.is_best) for game in games] == [(10, "manual", True)]


def test_a_long_list_has_pages(api):
    first, second = (shown(api, "rollouts/rollout", f"p={page}") for page in (1, 2))
    assert len(first) == 50
    assert second
    assert not {row.pk for row in first} & {row.pk for row in second}


@pytest.mark.parametrize("page", LISTS)
def test_a_row_can_be_looked_at_but_not_changed(api, client, page):
    row = shown(api, page)[0]
    assert str(row) in client.get(f"/admin/{page}/{row.pk}/change/").text
    assert client.post(f"/admin/{page}/{row.pk}/change/").status_code == 405
    assert client.post(f"/admin/{page}/").status_code == 405
    for route in ("add/", f"{row.pk}/delete/", f"{row.pk}/history/"):
        assert client.get(f"/admin/{page}/{route}").status_code == 404
    assert "There is no" in client.get(f"/admin/{page}/gone/change/", follow=True).text


@pytest.mark.parametrize(
    "query", ["episode__gt=1", "colour=red", "is_best__exact=maybe", "o=99", "p=99", "stage=x"]
)
def test_a_mangled_query_is_no_server_error(api, query):
    assert api.client.get(f"/admin/rollouts/rollout/?{query}", follow=True).status_code == 200


@pytest.mark.parametrize("route", ["login/", "logout/", "password_change/"])
def test_there_are_no_account_pages(client, route):
    assert client.get(f"/admin/{route}").status_code == 404
