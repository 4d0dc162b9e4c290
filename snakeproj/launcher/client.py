"""How a command reaches the `serve` of its data folder."""

import json
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from snakeproj.launcher.presence import live_server_url
from stages.errors import BadParameter, MissingData, SnakeLabError, StateConflict, TrainingBusy

ERRORS = {error.code: error for error in (StateConflict, MissingData, TrainingBusy, BadParameter)}
PATIENCE_SECONDS = 90

_opener = build_opener(ProxyHandler({}))  # the server is on this machine, whatever HTTP_PROXY says


def post_to_server(path: str, params: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """POST to `path` (`/api/…`) and return the reply, or raise the server's own refusal."""
    url = live_server_url()
    if url is None:
        raise StateConflict(
            "no_server", "No server is running on this data folder: start `serve`, or use `train` instead."
        )
    body = json.dumps({name: value for name, value in (params or {}).items() if value is not None})
    try:
        return _exchange(Request(url + path, body.encode(), {"Content-Type": "application/json"}))
    except (OSError, HTTPException, json.JSONDecodeError) as error:
        raise SnakeLabError("server_unreachable", f"The server at {url} did not answer: {error}") from None


def _exchange(request: Request) -> dict[str, Any]:
    try:
        with _opener.open(request, timeout=PATIENCE_SECONDS) as reply:
            return dict(json.load(reply))
    except HTTPError as refusal:
        error = json.load(refusal)["error"]
        raise ERRORS.get(error["code"], SnakeLabError)(error["reason"], error["message"]) from None


def is_healthy(url: str, patience: float) -> bool:
    try:
        with _opener.open(f"{url}/api/health", timeout=patience):
            return True
    except (OSError, HTTPException):
        return False
