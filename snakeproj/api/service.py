"""The server's own routes: its health, the recipes and the usage figures."""

from dataclasses import asdict
from importlib.metadata import version

from django.conf import settings
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from snakeproj.api.framework.routing import OPERATIONS, api
from stages.formats import events
from stages.storage.records import Fields, JsonObject
from training.runs.phase.default_recipe import default_recipe
from training.settings.recipes import RECIPES, overridden

VERSION = version("snakelab")
RECIPE_NAMES: JsonObject = {"enum": list(RECIPES)}


class ApiRootView(APIView):
    """Where to begin. `schema` describes every route, the controls of a stage included."""

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        names = [*(route for route in OPERATIONS if "/" not in route), "schema"]
        return Response({name: request.build_absolute_uri(f"/api/{name}") for name in names})


class Health(Fields):
    ok: bool
    status: str
    version: str


@api.get("health")
def get_health() -> Health:
    """Answers while the web server lives. The training worker asks after each round."""
    return Health(ok=True, status="ok", version=VERSION)


class Recipe(Fields):
    name: str = Field(json_schema_extra=RECIPE_NAMES)
    network: str
    teacher: str
    settings: dict[str, JsonObject] = Field(description="By section, with this server's overrides applied.")


class Recipes(Fields):
    default: str = Field(
        json_schema_extra=RECIPE_NAMES, description="That of a start with no recipe or parent."
    )
    suggested: str = Field(json_schema_extra=RECIPE_NAMES, description="The same as `default`.")
    recipes: list[Recipe]


@api.get("recipes")
def list_recipes() -> Recipes:
    """The recipes that a phase can start with."""
    resolved = {name: overridden(name, settings.SNAKE_OVERRIDES) for name in RECIPES}
    recipes = [
        Recipe(name=name, network=own.snake.network, teacher=own.snake.teacher, settings=asdict(own))
        for name, own in resolved.items()
    ]
    default = default_recipe(settings.SNAKE_OVERRIDES).recipe
    return Recipes(default=default, suggested=default, recipes=recipes)


@api.get("stats")
def get_stats() -> events.Stats:
    """Success rates, coverages and counts, from the event log."""
    return events.stats()
