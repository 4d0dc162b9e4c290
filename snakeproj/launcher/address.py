"""The web server's socket. `serve` keeps it open, so requests wait, not fail, while the server restarts."""

import errno
import socket

from stages.errors import BadParameter

WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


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
