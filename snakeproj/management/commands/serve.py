import argparse
import logging
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from snakeproj.launcher.supervisor import JOB_WORKER, TRAINING_WORKER, WEB, ServeOptions, serve
from training.settings.recipes import RECIPES, check_recipe


class Command(BaseCommand):
    help = "Start the web server, the broker and the workers, and open the console."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--recipe", help=f"the recipe of a new run that names none: {', '.join(RECIPES)}")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
        parser.add_argument(
            "--port", type=int, default=8000, help="the port to listen on (8000); 0 picks one"
        )
        parser.add_argument("--no-browser", action="store_true", help="do not open the console")
        parser.add_argument(
            "--only",
            choices=[WEB, TRAINING_WORKER, JOB_WORKER],
            help="run one part, for when something else starts the others",
        )
        parser.add_argument("--listening-fd", type=int, help=argparse.SUPPRESS)

    def handle(self, *args: Any, only: str | None, listening_fd: int | None, **options: Any) -> None:
        recipe = check_recipe(options["recipe"]) if options["recipe"] else settings.SNAKE.chosen_recipe
        _log_as(only or "serve")
        if listening_fd is not None:
            from snakeproj.launcher.web import run_web

            run_web(listening_fd)
        elif only in (TRAINING_WORKER, JOB_WORKER):
            from snakeproj.celery import JOBS, TRAINING
            from snakeproj.launcher.worker import run_worker

            run_worker(TRAINING if only == TRAINING_WORKER else JOBS)
        else:
            workers = () if only else (TRAINING_WORKER, JOB_WORKER)
            serve(ServeOptions(options["host"], options["port"], recipe, not options["no_browser"], workers))


def _log_as(role: str) -> None:
    logging.basicConfig(format=f"%(asctime)s {role}: %(message)s", datefmt="%H:%M:%S")
    for package in ("snakeproj", "training"):
        logging.getLogger(package).setLevel(logging.INFO)
