"""The web server's process."""

import gc
import logging
import socket

import waitress
from django.urls import get_resolver

THREADS = 8
# Django refuses a far smaller body, in the API's error shape. This stops a huge one from being read at all.
MAX_BODY_BYTES = 1024 * 1024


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
