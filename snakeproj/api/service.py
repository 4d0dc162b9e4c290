"""The server's own routes: its health, the recipes, their settings and the usage figures."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any, Literal

from django.conf import settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from snakeproj.api.framework.routing import OPERATIONS, api
from stages.formats import events
from stages.storage.records import Fields, JsonObject
from training.runs.phase.default_recipe import default_recipe
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES, assignments, overridden
from training.settings.schema import Overrides, is_plain

VERSION = version("snakelab")
RECIPE_NAMES: JsonObject = {"enum": list(RECIPES)}
KIND_NAMES: dict[type | None, Any] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "text",
    None: "word",
}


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


@extend_schema_field(OpenApiTypes.OBJECT)
class MappingField(serializers.Field[Any, Any, Any, Any]):
    """An object in JSON. A form or a query gives it as text, with a `KEY=VALUE` on each line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(style={"base_template": "textarea.html", "rows": 3}, **options)

    def to_internal_value(self, data: object) -> Any:
        if isinstance(data, str):
            return assignments(filter(str.strip, data.splitlines()))
        if not (isinstance(data, dict) and is_plain(data, depth=2)):
            raise serializers.ValidationError("Give an object whose keys are settings.")
        return list(data.items())

    def to_representation(self, value: object) -> object:
        return value


class SettingsField(MappingField):
    def to_internal_value(self, data: object) -> Overrides:
        return PHASE_SETTINGS.parse(super().to_internal_value(data), str(self.field_name))


class SettingFacts(Fields):
    key: str
    meaning: str = Field(description="In English.")
    kind: Literal["boolean", "integer", "number", "text", "word"]
    words: list[str] = Field(description="What it takes besides a value of its kind, such as `auto`.")
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None


@api.get("settings")
def list_settings() -> list[SettingFacts]:
    """Every setting of BC and PPO, with what it takes. /api/recipes has their values."""
    return [
        SettingFacts(key=key, meaning=it.meaning, kind=KIND_NAMES[it.kind], words=list(it.words), **it.limits)
        for key, it in PHASE_SETTINGS.catalogue.items()
    ]
