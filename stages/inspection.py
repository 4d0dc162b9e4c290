"""Django admin with no database and no accounts: a site and change lists that only show."""

from datetime import UTC, datetime
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.db.models import Model
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver
from django.views.decorators.http import require_safe

from stages.formats.curriculum import listed_sizes


class InspectionSite(admin.AdminSite):
    site_header = site_title = "Snake Lab"
    index_title = "Inspect the data folder"
    index_template = "admin/inspection_index.html"
    final_catch_all_view = False
    enable_nav_sidebar = False  # the tables need the width, and the header has the links

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Django's auth app registers its users and groups too, and no table holds those."""
        if admin_class is not None and issubclass(admin_class, InspectionAdmin):
            super().register(model_or_iterable, admin_class, **options)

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


def time_column(field: str, title: str) -> Any:
    """A sortable column that shows a field of milliseconds as a date and time."""

    @admin.display(description=title, ordering=field)
    def column(model_admin: Any, row: Model) -> datetime | None:
        milliseconds = getattr(row, field)
        return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds else None

    return column


def share_column(field: str, title: str) -> Any:
    """A sortable column that shows a share as a percentage."""

    @admin.display(description=title, ordering=field)
    def column(model_admin: Any, row: Model) -> str | None:
        share = getattr(row, field)
        return None if share is None else f"{share:.1%}"

    return column


class InspectionAdmin(admin.ModelAdmin):
    """Shows a model's rows, which its manager reads from the data folder for each request."""

    actions = None
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    covered, created = share_column("coverage", "coverage"), time_column("created_at_ms", "created")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> Any:
        """A table of the row's fields. Django's own form would look its content type up in the database."""
        row = self.get_object(request, unquote(object_id))
        if row is None:
            self.message_user(
                request, f"There is no {self.opts.verbose_name} {object_id} now.", messages.WARNING
            )
            return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
        fields = [(field.verbose_name, getattr(row, field.name)) for field in self.opts.fields]
        context = {**self.admin_site.each_context(request), "title": str(row), "opts": self.opts}
        return TemplateResponse(request, "admin/inspection_detail.html", context | {"fields": fields})

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if (url.name or "").endswith(("_changelist", "_change"))]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_module_permission = has_view_permission
    has_add_permission = has_delete_permission = has_change_permission


class StageFilter(admin.SimpleListFilter):
    """Django's own filter for a number would ask the database for its values."""

    title = "stage"
    parameter_name = "stage"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(size), f"Stage {size}") for size in listed_sizes()]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(stage_id__iexact=self.value()) if self.value() else queryset
