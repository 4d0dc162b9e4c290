"""Serves the console's one page at each of its routes, so that a reload lands where it was."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

PAGE = Path(__file__).parent / "static" / "console" / "index.html"
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
)


@require_safe
def console_page(request: HttpRequest) -> HttpResponse:
    headers = {"Cache-Control": "no-cache", "Content-Security-Policy": CONTENT_POLICY}
    return HttpResponse(PAGE.read_bytes(), headers=headers)
