#!/usr/bin/env python
"""Prints what a release offers to programs: its routes, flags, settings, Python names and answers.

    uv run scripts/describe_interface.py tests/fixtures/data-0.1.0.tar.xz | xz > interface-0.1.0.json.xz

The tests hold every later release to each description in tests/fixtures. It uses public names only.
"""

import argparse
import inspect
import io
import json
import os
import sys
import tarfile
import tempfile
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import django
from django.core.management import call_command, get_commands, load_command_class
from django.test import Client

PYTHON_NAMES = (
    "training:load_policy",
    "rollouts.observations:observe",
    "rollouts.game.env:SnakeEnv",
    "rollouts.game.vector_env:SnakeVectorEnv",
    "training.evolve.trainer:AgentTrainer",
    "training.evolve.config:read_config",
    "stages.errors:SnakeLabError",
)
ROUTES = (
    *("health", "recipes", "stats", "stages", "stages/4", "stages/10", "checkpoints", "rollouts"),
    *("policies", "pins", "pretrained", "pretrained/10/game?limit=2", "comparisons"),
    *("evolve", "evolve/1", "evolve/2"),
    *(f"stages/4/ppo/{page}" for page in ("log", "history", "run", "run.json")),
    "rollouts/000000001-1?stage_id=4&phase=ppo&source=eval",
)
COMMANDS = (
    *("stage list", "stage show 4", "pin list", "evaluate 4/ppo/best --games 2"),
    *("compare teacher:tree 4/ppo/best --games 2", "train --stage 4 --rounds 0", "evolve --resume 2"),
)


def flags() -> dict[str, dict[str, Any]]:
    ours = sorted(name for name, app in get_commands().items() if app == "snakeproj")
    parsers = {name: load_command_class("snakeproj", name).create_parser("", name) for name in ours}
    return {
        f"{name} {flag}": {"required": action.required, "choices": sorted(map(str, action.choices or []))}
        for name, parser in parsers.items()
        for action in parser._actions
        for flag in action.option_strings or [action.dest]
        if action.help != argparse.SUPPRESS
    }


def signatures() -> dict[str, list[list[Any]]]:
    """Each parameter's name, its kind, and whether it must be given."""
    found = {name: resolve_name(name) for name in PYTHON_NAMES}
    for name, owner in list(found.items()):
        methods = inspect.getmembers(owner, inspect.isfunction) if inspect.isclass(owner) else []
        found |= {f"{name}.{method}": it for method, it in methods if not method.startswith("_")}
    parameters = {name: inspect.signature(it).parameters.values() for name, it in found.items()}
    return {
        name: [[one.name, one.kind.name, one.default is one.empty] for one in each]
        for name, each in parameters.items()
    }


def answers(client: Client) -> dict[str, Any]:
    found = {route: client.get(f"/api/{route}").json() for route in ROUTES}
    comparison = f"comparisons/{found['comparisons'][0]['id']}"
    found |= {route: client.get(f"/api/{route}").json() for route in (comparison, f"{comparison}/games/0/0")}
    for command in COMMANDS:
        call_command(*command.split(), "--json", stdout=(printed := io.StringIO()))
        found[command] = json.loads(printed.getvalue())
    return found


def describe() -> dict[str, Any]:
    client = Client(SERVER_NAME="localhost")
    return {
        "openapi": client.get("/api/schema?format=json").json(),
        "flags": flags(),
        "settings": {one["name"]: one["settings"] for one in client.get("/api/recipes").json()["recipes"]},
        "rl_loop_settings": asdict(resolve_name("training.settings.rl_loop:LoopSettings")()),
        "python": signatures(),
        "answers": answers(client),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, tarfile.open(sys.argv[1]) as packed:
        packed.extractall(folder, filter="data")
        os.environ.update(SNAKE_DATA_DIR=f"{folder}/datas", DJANGO_SETTINGS_MODULE="snakeproj.settings")
        django.setup()
        description = json.dumps(describe(), indent=1)
        # Where things lie on this machine is no part of it.
        print(description.replace(folder, "").replace(str(Path.cwd()), ""))
