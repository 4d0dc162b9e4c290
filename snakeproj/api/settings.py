"""The settings of BC and PPO: their catalogue, and how a request gives them."""

from typing import Any, Literal

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from pydantic import Field
from rest_framework import serializers

from snakeproj.api.framework.routing import api
from stages.storage.records import Fields
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import assignments
from training.settings.schema import Overrides, is_plain

KIND_NAMES: dict[type | None, Any] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "text",
    None: "word",
}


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
    meaning: str = Field(description="In English. A plug-in's may be empty.")
    default: bool | int | float | str = Field(description="Where no recipe has a value, as for a plug-in's.")
    kind: Literal["boolean", "integer", "number", "text", "word"]
    words: list[str] = Field(description="What it takes besides a value of its kind, such as `auto`.")
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None


@api.get("settings")
def list_settings() -> list[SettingFacts]:
    """Every setting of BC, PPO and the plug-ins, with what it takes. /api/recipes has their values."""
    return [
        SettingFacts.combining(
            setting, kind=KIND_NAMES[setting.kind], words=list(setting.words), **setting.limits
        )
        for setting in PHASE_SETTINGS.catalogue.values()
    ]
