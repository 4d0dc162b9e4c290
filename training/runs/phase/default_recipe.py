"""The recipe of a new run that names none. Commands, routes, experiments and the console all ask here."""

import subprocess
import sys
import threading
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from training import environment
from training.settings.recipes import RECIPES

PATIENCE_SECONDS = 80  # a cold import of torch with CUDA is slow, but `stage start` waits only for 90
ACCELERATORS = ("cuda", "mps")
_asking = threading.Lock()  # so that requests which come together share one check


class RecipeChoice(NamedTuple):
    recipe: str
    reason: str

    def in_words(self, advice: str = "") -> str:
        """`advice` goes on from the flag, where the flag alone is not enough."""
        *others, last = (name for name in RECIPES if name != self.recipe)
        flag = f"--recipe {', '.join(others)} or {last}"
        return f"Recipe {self.recipe}, since {self.reason}. For another, give {flag}{advice}."


def default_recipe(overrides: Mapping[str, object]) -> RecipeChoice:
    """The first call may take seconds, so make it before taking the state lock."""
    chosen = environment.current().chosen_recipe
    if chosen:
        return RecipeChoice(chosen, "SNAKE_RECIPE names it")
    wanted = str(overrides.get("snake.device", "auto"))
    if wanted == "cpu":
        return RecipeChoice("vision", "none was named and snake.device is cpu")
    with _asking:
        accelerator = working_accelerator(wanted)
    if accelerator is None:
        return RecipeChoice("vision", "none was named and no accelerator passes its check")
    return RecipeChoice("standard", f"none was named and the {accelerator} device passes its check")


@cache
def working_accelerator(wanted: str) -> str | None:
    """Asked of another process: the web process must not load torch, and a driver may crash or hang."""
    command = [sys.executable, "-P", "-m", "training.policies.device_check", wanted]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    return next((word for word in answer.stdout.split()[-1:] if word in ACCELERATORS), None)
