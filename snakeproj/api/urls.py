"""The routes under /api. None has a trailing slash."""

from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from snakeproj.api import (  # noqa: F401
    checkpoints,
    comparisons,
    demos,
    experiments,
    games,
    history,
    jobs,
    play,
    policies,
    rl_loop,
    service,
    stages,
)
from snakeproj.api.framework.routing import url_patterns

urlpatterns = [path("schema", SpectacularAPIView.as_view()), *url_patterns()]
