"""Stages, phases, checkpoints and metrics. No table holds them: each `objects` reads the files afresh."""

from stages.models.checkpoint import Checkpoint
from stages.models.metric import Metric
from stages.models.phase import Phase
from stages.models.stage import Stage

__all__ = ["Checkpoint", "Metric", "Phase", "Stage"]
