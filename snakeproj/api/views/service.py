"""The server's own routes."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from snakeproj.api.serializers.service import HealthSerializer, RecipesSerializer, StatsSerializer
from snakeproj.api.views.base import Endpoint, replies, reply
from snakeproj.suggestion import suggested_recipe
from training.runs import events
from training.settings.recipes import RECIPES, resolve

VERSION = version("snakelab")
LISTED_ROUTES = (
    *("stages", "checkpoints", "rollouts", "policies", "pins", "pretrained", "comparisons", "evolve"),
    *("recipes", "stats", "health", "schema"),
)


class ApiRootView(Endpoint):
    """Where to begin. `schema` describes every route, the controls of a stage included."""

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response({name: request.build_absolute_uri(f"/api/{name}") for name in LISTED_ROUTES})


class HealthView(Endpoint):
    """Answers while the web server lives. The training worker asks after each round."""

    @extend_schema(operation_id="get_health", responses=replies(HealthSerializer))
    def get(self, request: Request) -> Response:
        return reply(HealthSerializer, {"ok": True, "status": "ok", "version": VERSION})


class RecipesView(Endpoint):
    """The recipes that a phase can start with."""

    @extend_schema(operation_id="list_recipes", responses=replies(RecipesSerializer))
    def get(self, request: Request) -> Response:
        recipes = [_recipe(name) for name in RECIPES]
        choices = {"default": settings.SNAKE.default_recipe, "suggested": suggested_recipe()}
        return reply(RecipesSerializer, choices | {"recipes": recipes})


def _recipe(name: str) -> dict[str, Any]:
    resolved = resolve(name, settings.SNAKE_OVERRIDES)
    shared = resolved.snake
    return {"name": name, "network": shared.network, "teacher": shared.teacher, "settings": asdict(resolved)}


class StatsView(Endpoint):
    """Success rates, coverages and counts, from the event log."""

    @extend_schema(operation_id="get_stats", responses=replies(StatsSerializer))
    def get(self, request: Request) -> Response:
        return reply(StatsSerializer, events.stats())
