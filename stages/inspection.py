"""Django admin with no database and no accounts: a site and change lists that only show."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import Http404, HttpRequest
from django.urls import URLPattern, URLResolver
from django.views.decorators.http import require_safe

from stages.storage.queryset import ListQuerySet


class InspectionSite(admin.AdminSite):
    site_header = site_title = "Snake Lab"
    index_title = "Inspect the data folder"
    index_template = "admin/inspection_index.html"
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return True

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return require_safe(super().admin_view(view, cacheable))

    def get_log_entries(self, request: HttpRequest) -> Any:
        return []

    def get_urls(self) -> list[URLResolver | URLPattern]:
        # `logout` stays only because Django's own views look its address up.
        kept = {"index", "app_list", "jsi18n", "logout"}
        return [url for url in super().get_urls() if isinstance(url, URLResolver) or url.name in kept]

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        raise Http404


class InspectionAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Shows the rows that `rows` reads from the data folder, afresh for each request."""

    rows: Callable[[], Iterable[Model]]
    actions = None
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    change_form_template = "admin/inspection_detail.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        return ListQuerySet(self.model, self.rows())

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if (url.name or "").endswith(("_changelist", "_change"))]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PresentValuesFilter(admin.AllValuesFieldListFilter):
    """Offers the values that the rows have. Django's own filter would ask the database for them."""


def moment(milliseconds: int | None) -> datetime | None:
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds else None
