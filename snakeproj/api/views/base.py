"""What every view shares: limits, parameter checks, the guard and the documented errors."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.fields import ListField
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from snakeproj.api.guard import check_may_act
from snakeproj.api.serializers.common import PHASES, ErrorReplySerializer, Shape
from stages.errors import BadParameter

ERROR_MEANINGS = {
    400: "4004: a bad parameter.",
    403: "4004: a browser request that came from neither the console nor the browsable API.",
    404: "4002: an unknown stage, or a missing or damaged file.",
    409: "4001: the state does not allow it. 4003: another run is training.",
    413: "4004: the body is too large.",
    415: "4004: the body is neither JSON nor a form.",
    500: "5001: the disk, the broker or the server failed.",
}
READ_ERRORS = (400, 404, 500)
WRITE_ERRORS = tuple(ERROR_MEANINGS)
PHASE_IN_PATH = OpenApiParameter("phase", str, OpenApiParameter.PATH, enum=PHASES)


def replies(success: Any, errors: tuple[int, ...] = READ_ERRORS, status: int = 200) -> dict[int, Any]:
    return {status: success} | {
        it: OpenApiResponse(ErrorReplySerializer, ERROR_MEANINGS[it]) for it in errors
    }


def reply(shape: type[Shape], content: Any, status: int = 200) -> Response:
    # Plain containers: the browsable API would otherwise build its form from the reply's own serializer.
    if isinstance(content, list):
        return Response(list(shape(content, many=True).data), status)
    return Response(dict(shape(content).data), status)


class Endpoint(APIView):
    acting_methods: ClassVar[tuple[str, ...]] = ("POST",)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if int(request.headers.get("Content-Length") or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        if request.method in self.acting_methods and request.method in self.allowed_methods:
            check_may_act(request._request)

    def parameters(self, shape: type[Shape]) -> dict[str, Any]:
        """Check the query and the body together. An empty value counts as left out."""
        lists = {name for name, field in shape().fields.items() if isinstance(field, ListField)}
        serializer = shape(data=_filled(self.request.query_params, lists) | _filled(self._body(), lists))
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def _body(self) -> Mapping[str, Any]:
        try:
            body = self.request.data if self.request.method == "POST" else {}
        except RecursionError:
            raise BadParameter("parse_error", "The body is nested too deeply.") from None
        if not isinstance(body, Mapping):
            raise BadParameter("parse_error", "The body must be a JSON object.")
        return body


def _filled(values: Mapping[str, Any], lists: set[str]) -> dict[str, Any]:
    given = {name: value for name, value in values.items() if value not in ("", None)}
    if isinstance(values, QueryDict):  # a query or a form gives a list by repeating its name
        given |= {name: values.getlist(name) for name in lists & given.keys()}
    return given
