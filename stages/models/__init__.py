"""Stages, phases, checkpoints, metrics and pins. No table holds them: `objects` reads the files afresh."""

from stages.models.checkpoint import Checkpoint
from stages.models.metric import Metric
from stages.models.phase import Phase
from stages.models.pin import Pin
from stages.models.stage import Stage

__all__ = ["Checkpoint", "Metric", "Phase", "Pin", "Stage"]
