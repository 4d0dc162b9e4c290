"""Brings what earlier releases stored up to date, as it is read. No other code knows of those releases.

Each function takes a stored document, and returns it as today's release would have written it. What is not
well formed is handed on as it came, for the record's own checks to refuse.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from stages.errors import MissingData

Document = dict[str, Any]

RUN_REVISION = 3  # of a phase's `run.json`. From 3 on, it holds concrete numbers
LOOP_REVISION = 2  # of the RL Loop's `run.json` and `state.pt`

# What `auto` stood for, by the largest board of each row: rounds, passes, ranking games, share of the rate.
BUDGETS: dict[str, dict[int, dict[str, tuple[int, int, int, float]]]] = {
    "vision": {
        10: {"bc": (3, 10, 40, 1), "ppo": (3, 28, 100, 1)},
        20: {"bc": (1, 12, 0, 1), "ppo": (2, 48, 12, 1)},
        64: {"bc": (1, 4, 0, 1), "ppo": (1, 48, 0, 1)},
    },
    "fast2": {
        10: {"bc": (4, 8, 256, 1), "ppo": (4, 7, 512, 1)},
        14: {"bc": (2, 16, 128, 1), "ppo": (4, 8, 256, 1)},
        20: {"bc": (1, 16, 32, 1), "ppo": (3, 12, 128, 1)},
        30: {"bc": (1, 32, 16, 1), "ppo": (2, 24, 96, 0.3)},
        64: {"bc": (1, 32, 8, 1), "ppo": (2, 24, 16, 0.3)},
    },
}
# Counts had no upper limits at first.
LIMITS = {
    "snake.ranking_games": 100_000,
    "bc.train_rollout_count": 100_000,
    "bc.student_samples": 100_000_000,
    "ppo.rollout_steps": 100_000_000,
}
MALFORMED = (AttributeError, KeyError, OverflowError, StopIteration, TypeError, ValueError)


def phase_run(stored: Any) -> Any:
    with suppress(*MALFORMED):
        revision, size = stored.get("revision", 1), stored["stage_id"]
        if revision < RUN_REVISION:
            settings = _with_numbers(stored["settings"], size, stored["phase"])
            if revision == 1 and size % 2 and settings["snake"]["teacher"] == "tree":
                settings["snake"]["teacher"] = "cycle"  # which stood in on odd boards
            flags = _overrides(stored["flags"])
            return stored | {"revision": RUN_REVISION, "settings": settings, "flags": flags}
    return stored


def _with_numbers(stored: Document, size: int, phase: str) -> Document:
    settings: Document = {"vit": {}} | {section: dict(values) for section, values in stored.items()}
    snake, ppo = settings["snake"], settings["ppo"]
    table = snake.pop("budgets", "fast")
    largest = max([size, *map(int, re.findall(r"\d+", snake.get("more_sizes", "")))])
    for section in ("bc", "ppo"):
        own, (rounds, passes, _, lr_share) = settings[section], _budget(table, size, section)
        numbers = {"budget_rounds": rounds, "episodes_per_train": passes}
        if not snake.get("more_sizes"):
            numbers |= {name: max(2048, size**4 // 5) for name in own if name.endswith("_max_steps")}
        own |= {name: number for name, number in numbers.items() if own.get(name) == "auto"}
        own["lr"] *= lr_share
        if section == phase and snake.get("ranking_games") == "auto":
            snake["ranking_games"] = _budget(table, largest, section)[2]
    if snake.get("network") in ("compact", "compact2") and snake.get("precision", "auto") == "auto":
        snake["precision"] = "fp32"
    ppo |= dict.fromkeys(("masking", "shaping", "discount_by_food", "privileged_critic"), ppo["guided"])
    return {
        section: {name: _limited(f"{section}.{name}", value) for name, value in values.items()}
        for section, values in settings.items()
    }


def _budget(table: str, size: int, phase: str) -> tuple[int, int, int, float]:
    if table != "fast":
        return next(row[phase] for largest, row in BUDGETS[table].items() if size <= largest)
    scale = max(size / 10, 1.0)
    rounds = max(2, round((4 if phase == "bc" else 8) / scale))
    passes = 32 * (size / 10) ** (1.0 if phase == "bc" else 1.5)
    return rounds, round(passes / rounds), max(8, round(256 / scale**2)), 1


def _limited(key: str, value: Any) -> Any:
    return min(value, LIMITS[key]) if key in LIMITS and type(value) is int else value


def _overrides(stored: Document) -> Document:
    return {key: _limited(key, value) for key, value in stored.items() if key != "snake.budgets"}


def experiment(stored: Any) -> Any:
    """Trials still to come take their budgets from those that have begun."""
    with suppress(*MALFORMED):
        design = stored["design"] | {"settings": _overrides(stored["design"]["settings"])}
        return stored | {"design": design, "environment": _overrides(stored["environment"])}
    return stored


def loop_plan(stored: Any) -> Any:
    with suppress(*MALFORMED):
        if stored.get("revision", 1) < LOOP_REVISION:
            settings = _with_success_test(stored["settings"], stored.get("env") or "")
            return stored | {"revision": LOOP_REVISION, "settings": settings}
    return stored


def loop_state(stored: Any, seed: int) -> Any:
    """The first states did not say what their run was asked to do, so they take the caller's `seed`."""
    with suppress(*MALFORMED):
        terms: Document = {"snake": False, "env": None, "own_success": False, "settings": {}, "seed": seed}
        terms |= stored.get("terms", {})
        if terms.get("revision", 1) < LOOP_REVISION:
            terms["settings"] = _with_success_test(terms["settings"], stored["world"])
            state = deepcopy({"rare": [], "reference": None} | stored | {"terms": terms})
            state["best"].setdefault("progress", {})
            if state["ledger"]["last_eval"]:
                state["ledger"]["last_eval"].setdefault("mean_steps", 0.0)
            _scale_inputs(state)
            return state
    return stored


def _with_success_test(settings: Document, env: str) -> Document:
    """Under `auto`, these two were once held to the test of an unknown environment."""
    if settings.get("environment.success", "auto") == "auto" and re.search("Acrobot|MountainCar", env):
        return settings | {"environment.success": "positive_reward"}
    return settings


def _scale_inputs(state: Document) -> None:
    """A network for flat observations gets a scale that changes nothing. Its visits were to other cells."""
    for weights in (state["optimizer"]["learner"], state["optimizer"]["target"], state["best"]["weights"]):
        if "0.bias" in weights and "0.centre" not in weights:
            zeros = weights["0.weight"].new_zeros(weights["0.weight"].shape[1])
            weights |= {"0.centre": zeros, "0.radius": zeros + 1}
            state["visits"].zero_()


def comparison_weights(kept: Path, player: Document, find: Callable[[str], tuple[Document, Path]]) -> Path:
    """Comparisons once kept no policy. There its name must do, if `find` still gives the same for it."""
    if kept.exists():
        return kept
    now, file = find(player["name"])
    is_retrained = player["kind"] == "pretrained"  # as every shipped policy has been since
    if is_retrained or any(now[fact] != player[fact] for fact in ("run_id", "episode", "form")):
        message = f"{player['name']} now stands for other weights than those that played."
        raise MissingData("no_checkpoint", message)
    return file


def score(stored: Any) -> Any:
    """It may lack `steps_to_win`, but where every game was won, that is the mean of all their steps."""
    with suppress(*MALFORMED):
        if stored["games"] and stored["wins"] == stored["games"] and stored.get("steps_to_win") is None:
            return stored | {"steps_to_win": stored["step_count"]}
    return stored


def bot_manifest(bundle: ZipFile, name: str) -> bytes:
    """A pinned bot was at first only its Python modules, and `entry.txt` said where its `act` was."""
    if name in bundle.namelist():
        return bundle.read(name)
    source, _, attribute = bundle.read("entry.txt").decode().partition(":")
    return json.dumps({"source": source, "attribute": attribute}).encode()
