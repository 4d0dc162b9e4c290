"""The web server's process, and its socket, which `serve` keeps open so that a restart fails no request."""

import errno
import gc
import logging
import socket

import waitress
from django.urls import get_resolver

from stages.errors import BadParameter

WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
THREADS = 8
# Django refuses a far smaller body, in the API's error shape. This stops a huge one from being read at all.
MAX_BODY_BYTES = 1024 * 1024


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OverflowError:
        raise BadParameter("bad_port", f"Port {port} is not from 0 to 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadParameter("port_busy", f"Port {port} is in use: choose another with --port.") from None
        raise BadParameter(
            "bad_address", f"Cannot listen on {host}, port {port}: {error.strerror}."
        ) from None


def host_name(host: str) -> str:
    """How a program on this machine names `host` in a URL."""
    reachable = WILDCARDS.get(host, host)
    return f"[{reachable}]" if ":" in reachable else reachable


def run_web(listening_fd: int) -> None:
    from snakeproj.wsgi import application

    get_resolver().url_patterns  # noqa: B018 (imports the views now, not during the first request)
    gc.freeze()  # or expanding a long game has the collector walk all of Django again and again
    logging.getLogger("waitress").setLevel(logging.ERROR)
    waitress.serve(
        application,
        sockets=[socket.socket(fileno=listening_fd)],
        threads=THREADS,
        ident="snakelab",
        max_request_body_size=MAX_BODY_BYTES,
        outbuf_overflow=256 * 1024 * 1024,  # a large reply would otherwise go through a temporary file
    )
