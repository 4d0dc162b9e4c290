from training.settings.rl_loop import (
    AttributionSettings,
    EffortSettings,
    Exploration,
    Learning,
    LoopSettings,
    Training,
    Weights,
)
from training.settings.rl_loop import EnvironmentSettings as Environment

__all__ = [
    "AttributionSettings",
    "EffortSettings",
    "Environment",
    "Exploration",
    "Learning",
    "LoopSettings",
    "Training",
    "Weights",
]
