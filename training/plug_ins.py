"""The types of what plug-ins are handed, for their annotations."""

from rollouts.fields import Positions
from training.algorithms.losses.plugged import Samples
from training.algorithms.plugged.lab import Games, Lab, Transition
from training.algorithms.rewards import Move

__all__ = ["Games", "Lab", "Move", "Positions", "Samples", "Transition"]
