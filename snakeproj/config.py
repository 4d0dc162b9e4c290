"""The server's own variables, beside those that every run reads."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from stages.terms import unquoted
from training import environment


@dataclass(frozen=True)
class Config(environment.Environment):
    server_url: str | None
    allowed_hosts: tuple[str, ...]


def load_config(variables: Mapping[str, str] = os.environ) -> Config:
    url, hosts = (unquoted(variables.get(name, "")) for name in ("SNAKE_SERVER_URL", "SNAKE_ALLOWED_HOSTS"))
    return Config(
        **vars(environment.read(variables)),
        server_url=url.rstrip("/") or None,
        allowed_hosts=tuple(hosts.replace(",", " ").split()),
    )


def use_project_settings() -> None:
    """Point Django and Celery at this project, whatever other project the shell was set up for."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "snakeproj.settings"
    os.environ.pop("CELERY_RESULT_BACKEND", None)  # it would override the app's own setting
