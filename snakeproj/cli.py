"""The entry point behind `manage.py` and `snakelab`."""

import sys

from django.core.management import CommandError, execute_from_command_line

from snakeproj.config import load_config, use_project_settings
from stages.errors import SnakeLabError

INTERRUPTED = 130


def main() -> None:
    """Run a command. A refusal is one line on standard error, and a non-zero exit."""
    use_project_settings()
    try:
        load_config()
        execute_from_command_line(sys.argv)
    except SnakeLabError as error:
        sys.exit(f"Error: {' '.join(error.message.splitlines())}")
    except CommandError as error:  # a bad flag
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
