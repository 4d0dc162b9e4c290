"""The console, the API and the admin, on one port."""

from pathlib import Path

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from snakeproj.api.framework import errors
from snakeproj.api.service import ApiRootView

PAGE = Path(__file__).parent / "static" / "console" / "index.html"
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
)


@require_safe
def console_page(request: HttpRequest) -> HttpResponse:
    """The one page is served at each of its routes, so that a reload lands where it was."""
    headers = {"Cache-Control": "no-cache", "Content-Security-Policy": CONTENT_POLICY}
    return HttpResponse(PAGE.read_bytes(), headers=headers)


urlpatterns = [
    path("api", ApiRootView.as_view()),
    path("api/", RedirectView.as_view(url="/api")),
    path("api/", include("snakeproj.api.urls")),
    path("admin", RedirectView.as_view(url="/admin/")),
    path("admin/", admin.site.urls),
    path("favicon.ico", RedirectView.as_view(url="/static/console/logo.svg")),
    re_path(r"^(?:checkpoints|compare|demos|evolve|experiments|history|open|pins|play)?/?$", console_page),
    re_path(r"^demos/[^/]+/[^/]+/?$", console_page),
    re_path(r"^(?:compare|demos|evolve|experiments|pretrained|rollouts|stages)/[^/]+/?$", console_page),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
