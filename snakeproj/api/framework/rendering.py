"""How replies are written: JSON for programs, and the browsable API for people."""

import json
from collections.abc import Mapping
from typing import Any

import orjson
from rest_framework.fields import ChoiceField
from rest_framework.renderers import BrowsableAPIRenderer, JSONRenderer

from stages.storage.records import encode, fields_of


class FastJSONRenderer(JSONRenderer):
    """A window of a long game is megabytes of cells, which orjson writes many times faster."""

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        indented = self.get_indent(accepted_media_type or "", renderer_context or {})
        try:
            return encode(data, orjson.OPT_INDENT_2 if indented else 0)
        except orjson.JSONEncodeError:  # a request's lone surrogate or huge number, quoted back
            return json.dumps(data, default=fields_of).encode()


class BrowsableRenderer(BrowsableAPIRenderer):
    template = "rest_framework/snakelab.html"

    def get_context(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        # DRF hides both on a 403, and the guard's 403 is just where a user needs to read, and then to POST.
        context = super().get_context(*args, **kwargs)
        description = context["view"].get_view_description(html=True)
        return {**context, "description": description, "display_edit_forms": True}

    def render_form_for_serializer(self, serializer: Any) -> Any:
        if not serializer.fields:
            return "This takes no parameters."  # the page leaves out a form that is empty, button and all
        # Without a blank option, a form would send the first choice of a parameter that the user left alone.
        for field in serializer.fields.values():
            if isinstance(field, ChoiceField) and not field.required:
                field.allow_blank = True
        return super().render_form_for_serializer(serializer)
