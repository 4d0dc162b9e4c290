"""Puts the replies, which are pydantic's classes, into drf-spectacular's description of the API."""

from typing import Any, get_args, get_origin

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from stages.storage.records import JsonObject

REFERENCE = "#/components/schemas/{model}"
_referred_to: set[type] = set()


class ReplySchema(GenerateJsonSchema):
    """A reply has every field but those that are left out when they have no value."""

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).removesuffix("Row")

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return not field.get("serialization_exclude_if") and field.get("required", total)

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def reference(hint: Any) -> JsonObject:
    """The schema of a reply that is a class, a list of one, or one that may be None."""
    if get_origin(hint) is list:
        return {"type": "array", "items": reference(get_args(hint)[0])}
    kind = get_args(hint)[0] if get_origin(hint) else hint
    _referred_to.add(kind)
    return {"$ref": REFERENCE.format(model=kind.__name__.removesuffix("Row"))}


def add_replies(result: JsonObject, **context: object) -> JsonObject:
    wanted: Any = [(kind, "serialization", TypeAdapter(kind)) for kind in _referred_to]
    _, found = TypeAdapter.json_schemas(wanted, ref_template=REFERENCE, schema_generator=ReplySchema)
    for schema in found["$defs"].values():
        schema.pop("title", None)
        schema.pop("additionalProperties", None)
    if clashes := result["components"]["schemas"].keys() & found["$defs"].keys():
        raise ValueError(f"A request and a reply are both named {min(clashes)}: rename one.")
    result["components"]["schemas"] = dict(sorted((result["components"]["schemas"] | found["$defs"]).items()))
    return result
