"""The console, the API and the admin, on one port."""

from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from snakeproj.api import errors
from snakeproj.api.service import ApiRootView
from snakeproj.console import console_page

urlpatterns = [
    path("api", ApiRootView.as_view()),
    path("api/", RedirectView.as_view(url="/api")),
    path("api/", include("snakeproj.api.urls")),
    path("admin", RedirectView.as_view(url="/admin/")),
    path("admin/", admin.site.urls),
    path("favicon.ico", RedirectView.as_view(url="/static/console/logo.svg")),
    re_path(r"^(?:checkpoints|compare|evolve|history|pins)?/?$", console_page),
    re_path(r"^(?:compare|evolve|pretrained|rollouts|stages)/[^/]+/?$", console_page),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
