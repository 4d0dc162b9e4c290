"""What the routes that answer with a file share."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from snakeproj.api.views.base import Endpoint, replies


class Download(Endpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The renderers are for errors only, so a client may accept nothing but the file's own type."""
        return super().perform_content_negotiation(request, force=True)


def file_replies(media_type: str, content: Any = OpenApiTypes.BINARY) -> dict[Any, Any]:
    errors = {status: reply for status, reply in replies(None).items() if reply}
    return {(200, media_type): content, **errors}


def attachment(content: bytes | Iterable[bytes], name: str, media_type: str) -> HttpResponseBase:
    kind = HttpResponse if isinstance(content, bytes) else StreamingHttpResponse
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return kind(content, content_type=media_type, headers=headers)
