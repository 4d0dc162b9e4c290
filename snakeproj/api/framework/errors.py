"""Turns every failure into the one error shape."""

import logging
from typing import Any

from django.core.exceptions import DisallowedHost, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from pydantic import Field
from rest_framework import exceptions
from rest_framework.response import Response

from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.storage.records import Fields
from training.runs.lifecycle.runtime import Error

logger = logging.getLogger(__name__)


class RequestRefused(BadParameter):
    """The request itself is unacceptable, whatever it asks for."""

    def __init__(self, reason: str, message: str, http_status: int) -> None:
        super().__init__(reason, message)
        self.http_status = http_status


class ErrorReply(Fields):
    ok: bool = Field(default=False, description="Always false.")
    error: Error


def handle_exception(exception: Exception, context: dict[str, Any]) -> Response:
    error = as_refusal(exception)
    return Response(ErrorReply(error=Error.of(error)), status=error.http_status)


def as_refusal(exception: Exception) -> SnakeLabError:
    match exception:
        case SnakeLabError():
            return exception
        case exceptions.ValidationError():
            return BadParameter("bad_parameter", _one_line(exception.detail))
        case exceptions.APIException():
            return RequestRefused(exception.default_code, str(exception.detail), exception.status_code)
        case Http404():
            return MissingData("no_route", "There is no such route or format.")
        case RequestDataTooBig():
            return RequestRefused("body_too_large", "The request's body is too large.", 413)
        case SuspiciousOperation():
            return BadParameter("bad_request", str(exception))
        case OSError():
            return SnakeLabError("storage_failed", f"The data folder could not be used: {exception}")
    logger.error("A request failed.", exc_info=exception)
    return SnakeLabError("internal_error", f"{type(exception).__name__}: {exception}")


def _one_line(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{name}: {_one_line(problems)}" for name, problems in detail.items())
    return " ".join(map(_one_line, detail)) if isinstance(detail, list) else str(detail)


def _reply(error: SnakeLabError) -> JsonResponse:
    return JsonResponse(ErrorReply(error=Error.of(error)).model_dump(), status=error.http_status)


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    if isinstance(exception, DisallowedHost):
        return _reply(
            BadParameter("bad_host", "This host name is not allowed. Add it to SNAKE_ALLOWED_HOSTS.")
        )
    return _reply(BadParameter("bad_request", "The request is malformed."))


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return _reply(MissingData("no_route", f"There is nothing at {request.path!r}."))


def server_error(request: HttpRequest) -> JsonResponse:
    return _reply(SnakeLabError("internal_error", "The server failed. Its log has the cause."))
