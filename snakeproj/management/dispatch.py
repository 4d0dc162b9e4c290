"""From a command line to its command."""

import sys
from importlib.metadata import version
from pathlib import Path

import django
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class

from snakeproj.config import load_config, use_project_settings
from stages.errors import SnakeLabError
from stages.terms import as_text


def run_command(arguments: list[str]) -> None:
    """A refusal is one line on standard error, and a non-zero exit."""
    use_project_settings()
    try:
        load_config()
        match arguments[1:]:
            case [] | ["help" | "--help" | "-h"]:
                print(_overview(Path(arguments[0]).name))
            case ["version" | "--version"]:
                print(f"Snake Lab {version('snakelab')}")
            case _:
                execute_from_command_line(arguments)
    except SnakeLabError as error:
        sys.exit(as_text(f"Error: {' '.join(error.message.splitlines())}"))
    except CommandError as error:  # a bad flag
        sys.exit(as_text(str(error)))


def _overview(program: str) -> str:
    """Django's own would list its database commands."""
    django.setup()
    names = sorted(name for name, app in get_commands().items() if app == "snakeproj")
    lines = [f"  {name:11}{load_command_class('snakeproj', name).help}" for name in names]
    return "\n".join([f"Usage: {program} COMMAND …", "", *lines, "", f"`{program} help COMMAND` says more."])
