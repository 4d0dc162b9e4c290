"""What the program says of itself. Django's own answers give its version, and list database commands."""

from importlib.metadata import version

import django
from django.core.management import get_commands, load_command_class

APP = "snakeproj"


def overview(program: str) -> str:
    django.setup()
    names = sorted(name for name, app in get_commands().items() if app == APP)
    lines = [f"  {name:11}{load_command_class(APP, name).help}" for name in names]
    return "\n".join([f"Usage: {program} COMMAND …", "", *lines, "", f"`{program} help COMMAND` says more."])


def release() -> str:
    return f"Snake Lab {version('snakelab')}"
