from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from snakeproj.management import base


class Command(base.Command):
    help = "Replace every stage with mock data: real games, loadable checkpoints and made-up metrics."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--force", action="store_true", help="Delete real training too.")

    def handle(self, *args: Any, **options: Any) -> None:
        # Not at the top, so that `--help` does not wait for torch.
        from snakeproj.mock_data import rebuild

        rebuild(force=options["force"])
        call_command("stage", "list", json=options["json"], stdout=self.stdout._out)
