"""The entry point behind `manage.py` and `snakelab`."""

import io
import os
import sys
from importlib.metadata import version
from pathlib import Path

import django
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class

from snakeproj.config import load_config, use_project_settings
from stages.errors import SnakeLabError

INTERRUPTED, READER_GONE = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main() -> None:
    """Run a command. A refusal is one line on standard error, and a non-zero exit."""
    if sys.platform == "win32":
        sys.exit("Error: Snake Lab runs on Linux and macOS. On Windows, install it inside WSL 2.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    use_project_settings()
    try:
        load_config()
        _run(sys.argv)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush it again
        sys.exit(READER_GONE)
    except SnakeLabError as error:
        sys.exit(f"Error: {' '.join(error.message.splitlines())}")
    except CommandError as error:  # a bad flag
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(arguments: list[str]) -> None:
    match arguments[1:]:
        case [] | ["help" | "--help" | "-h"]:
            print(_overview(Path(arguments[0]).name))
        case ["version" | "--version"]:
            print(f"Snake Lab {version('snakelab')}")
        case _:
            execute_from_command_line(arguments)


def _overview(program: str) -> str:
    """Django's own would list its database commands."""
    django.setup()
    names = sorted(name for name, app in get_commands().items() if app == "snakeproj")
    lines = [f"  {name:11}{load_command_class('snakeproj', name).help}" for name in names]
    return "\n".join([f"Usage: {program} COMMAND …", "", *lines, "", f"`{program} help COMMAND` says more."])
