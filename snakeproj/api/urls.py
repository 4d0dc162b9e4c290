"""The routes under /api, which each module of this package adds as it is imported. None ends in a slash."""

from importlib import import_module
from pkgutil import iter_modules

from django.urls import path
from drf_spectacular.views import SpectacularAPIView

import snakeproj.api
from snakeproj.api.framework.routing import url_patterns

for module in iter_modules(snakeproj.api.__path__, "snakeproj.api."):
    import_module(module.name)

urlpatterns = [path("schema", SpectacularAPIView.as_view()), *url_patterns()]
