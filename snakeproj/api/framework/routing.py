"""Makes DRF views, and their OpenAPI description, out of plain functions with typed replies.

A function gets its path's values and its checked parameters as arguments, and returns its reply.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from inspect import getdoc
from typing import Any, Protocol, TypeVar, get_type_hints

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.fields import ListField
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from snakeproj.api.framework.errors import ErrorReply
from snakeproj.api.framework.guard import check_may_act
from snakeproj.api.framework.openapi import reference
from stages.errors import BadParameter
from stages.storage.records import JsonObject
from stages.terms import PHASES

Handler = TypeVar("Handler", bound=Callable[..., object])

ERROR_MEANINGS = {
    400: "4004: a bad parameter.",
    403: "4004: a browser request that came from neither the console nor the browsable API.",
    404: "4002: an unknown stage, or a missing or damaged file.",
    409: "4001: the state does not allow it. 4003: another run is training.",
    413: "4004: the body is too large.",
    415: "4004: the body is neither JSON nor a form.",
    500: "5001: the disk, the broker or the server failed.",
}
READ_ERRORS = (400, 404, 409, 500)
DRF_FIELDS = {"format", "csrfmiddlewaretoken"}


class Decorator(Protocol):
    def __call__(self, handle: Handler) -> Handler: ...


class Parameters(Serializer[Any]):
    """What a request may give, in its query or its body. With no fields, it is a bare POST button."""


@dataclass(frozen=True)
class Operation:
    method: str
    handle: Callable[..., Any]
    name: str
    takes: type[Parameters] = Parameters
    status: int = 200
    acts: bool = False
    most_bytes: int | None = None  # for a body that holds a game
    file_type: str | None = None
    more_replies: Mapping[Any, Any] = field(default_factory=dict)

    def answer(self, request: Request, in_path: JsonObject) -> HttpResponseBase:
        most_bytes = self.most_bytes or settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(request.headers.get("Content-Length") or 0) > most_bytes:
            raise RequestDataTooBig
        if self.acts:
            check_may_act(request._request)
        known = self.takes().fields
        given = _filled(request.query_params, known) | _filled(_body(request), known)
        for name in given:
            if name not in known and name not in DRF_FIELDS:
                raise BadParameter("bad_parameter", f"There is no parameter {name!r:.80}.")
        serializer = self.takes(data=given)
        serializer.is_valid(raise_exception=True)
        reply = self.handle(**in_path, **serializer.validated_data)
        if isinstance(reply, HttpResponseBase):
            return reply
        return Response(reply, 204 if reply is None else self.status)

    def view_method(self, route: str) -> Callable[..., HttpResponseBase]:
        has_fields, hint = bool(self.takes().fields), get_type_hints(self.handle)["return"]
        parameters: list[Any] = [self.takes] if has_fields and self.method == "get" else []
        if "<str:phase>" in route:
            parameters.append(OpenApiParameter("phase", str, OpenApiParameter.PATH, enum=PHASES))
        errors = ERROR_MEANINGS if self.acts else READ_ERRORS
        replies: dict[Any, Any] = {
            it: OpenApiResponse(reference(ErrorReply), ERROR_MEANINGS[it]) for it in errors
        }
        if self.file_type:
            replies[200, self.file_type] = OpenApiTypes.BINARY
        else:
            replies[self.status] = reference(hint)

        @extend_schema(
            operation_id=self.name,
            description=getdoc(self.handle),
            parameters=parameters,
            request=self.takes if has_fields and self.method == "post" else None,
            responses=replies | dict(self.more_replies),
        )
        def method(view: APIView, request: Request, **in_path: object) -> HttpResponseBase:
            return self.answer(request, in_path)

        return method


def _body(request: Request) -> Mapping[str, Any]:
    try:
        body = request.data if request.method == "POST" else {}
    except RecursionError:
        raise ParseError("The body is nested too deeply.") from None
    if not isinstance(body, Mapping):
        raise ParseError("The body must be a JSON object.")
    return body


def _filled(values: Mapping[str, Any], known: Mapping[str, Any]) -> JsonObject:
    """An empty value counts as left out. A query or a form gives a list by repeats, or an item a line."""
    given = {name: value for name, value in values.items() if value not in ("", None)}
    if isinstance(values, QueryDict):
        lists = (name for name in given if isinstance(known.get(name), ListField))
        given |= {
            name: list(filter(str.strip, "\n".join(values.getlist(name)).splitlines())) for name in lists
        }
    return given


class Router:
    def get(self, route: str, takes: type[Parameters] = Parameters, **options: Any) -> Decorator:
        return _adding(route, "get", takes=takes, **options)

    def post(self, route: str, takes: type[Parameters] = Parameters, **options: Any) -> Decorator:
        return _adding(route, "post", takes=takes, acts=True, **options)

    def get_or_post(self, route: str, name: str, takes: type[Parameters] = Parameters) -> Decorator:
        """The requirements have some routes act on a GET too."""
        post = self.post(route, takes, name=name)
        get = self.get(route, takes, name=f"{name}_by_get", acts=True)
        return lambda handle: get(post(handle))


def _adding(route: str, method: str, name: str = "", **options: Any) -> Decorator:
    def add(handle: Handler) -> Handler:
        OPERATIONS[route].append(Operation(method, handle, name or handle.__name__, **options))
        return handle

    return add


OPERATIONS: defaultdict[str, list[Operation]] = defaultdict(list)
api = Router()


class FileView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The renderers are for errors only, so a client may accept nothing but the file's own type."""
        return super().perform_content_negotiation(request, force=True)


def url_patterns() -> Iterable[URLPattern]:
    for route, operations in OPERATIONS.items():
        members: JsonObject = {one.method: one.view_method(route) for one in operations}
        # Django answers HEAD by running `get`, which must not act.
        head = ["head"] if any(one.method == "get" and not one.acts for one in operations) else []
        members |= {
            "http_method_names": [*members, *head, "options"],
            "__doc__": "\n\n".join(dict.fromkeys(getdoc(one.handle) or "" for one in operations)),
        }
        for posted in (one for one in operations if one.method == "post"):
            members["serializer_class"] = posted.takes  # the browsable API makes its form from this
        title = operations[0].name.title().replace("_", "")
        view: Any = type(title, (FileView if operations[0].file_type else APIView,), members)
        yield path(route, view.as_view())


def attachment(content: bytes | Iterable[bytes], name: str, media_type: str) -> HttpResponseBase:
    kind = HttpResponse if isinstance(content, bytes) else StreamingHttpResponse
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return kind(content, content_type=media_type, headers=headers)
