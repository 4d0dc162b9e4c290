"""The recipe that suits this machine."""

import subprocess
import sys
from functools import cache

from django.conf import settings

from training.settings.recipes import CPU_RECIPE, DEFAULT_RECIPE

QUESTION = "import torch; print(torch.cuda.is_available() or torch.backends.mps.is_available())"
PATIENCE_SECONDS = 30


def suggested_recipe() -> str:
    if settings.SNAKE.chosen_recipe:
        return str(settings.SNAKE.chosen_recipe)
    on_cpu = settings.SNAKE_OVERRIDES.get("snake.device") == "cpu" or not has_accelerator()
    return CPU_RECIPE if on_cpu else DEFAULT_RECIPE


@cache
def has_accelerator() -> bool:
    """Asked of another process, once, so that the web process need not load torch."""
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-c", QUESTION], capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        return False
    return answer.stdout.split()[-1:] == ["True"]
