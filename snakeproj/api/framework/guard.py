"""Keeps other web pages from changing anything. A mere GET can delete data, so CSRF checks are not enough."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware

from snakeproj.api.framework.errors import RequestRefused

# Not Sec-Fetch-Mode, which Node's fetch sends too.
BROWSER_HEADERS = ("Sec-Fetch-Site", "Sec-Purpose", "Origin")


def check_may_act(request: HttpRequest) -> None:
    """Let through scripts, the console and the browsable API's forms. Refuse any other browser request."""
    headers, agent = request.headers, request.headers.get("User-Agent", "")
    # Chromium sends no Sec-Fetch-* to a plain-http host name, which leaves the user agent.
    is_browser = any(name in headers for name in BROWSER_HEADERS) or "Mozilla/" in agent
    # A page on another origin could add this header only after a CORS preflight, and none succeeds.
    is_console = "X-Requested-With" in headers
    if not is_browser or is_console or _has_csrf_token(request):
        return
    raise RequestRefused(
        "browser_request_refused",
        "Nothing was changed: a browser may do this only from the console, or with this page's POST button.",
        403,
    )


class _TokenCheck(CsrfViewMiddleware):
    def _reject(self, request: HttpRequest, reason: str) -> HttpResponse:
        return HttpResponse(status=403)


def _has_csrf_token(request: HttpRequest) -> bool:
    if request.method != "POST":  # Django's check waves every GET through
        return False
    return _TokenCheck(_no_view).process_view(request, _no_view, (), {}) is None


def _no_view(request: HttpRequest) -> HttpResponse:
    """Stands in for the API's views, which are all exempt from Django's check."""
    return HttpResponse()
