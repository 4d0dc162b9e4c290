"""The worker's check that its server is still there, so that no run goes on with nobody to stop it."""

import urllib.request
from http.client import HTTPException

from stages.errors import TrainingFailed

# While `serve` restarts its web server, a request waits. One that is gone for good refuses at once.
TIMEOUT_SECONDS = 120


def check_server(health_url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(health_url, timeout=TIMEOUT_SECONDS):
            return
    except (OSError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        message = f"Paused because the server at {health_url} did not answer ({cause})."
        raise TrainingFailed("server_unreachable", message) from None
