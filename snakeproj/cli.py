"""The entry point behind `manage.py` and `snakelab`."""

import sys
from pathlib import Path

from django.core.management import CommandError, execute_from_command_line

from snakeproj.config import load_config, use_project_settings
from snakeproj.overview import overview, release
from stages.errors import SnakeLabError

INTERRUPTED = 130


def main() -> None:
    """Run a command. A refusal is one line on standard error, and a non-zero exit."""
    use_project_settings()
    try:
        load_config()
        _run(sys.argv)
    except SnakeLabError as error:
        sys.exit(f"Error: {' '.join(error.message.splitlines())}")
    except CommandError as error:  # a bad flag
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(arguments: list[str]) -> None:
    match arguments[1:]:
        case [] | ["help" | "--help" | "-h"]:
            print(overview(Path(arguments[0]).name))
        case ["version" | "--version"]:
            print(release())
        case _:
            execute_from_command_line(arguments)
