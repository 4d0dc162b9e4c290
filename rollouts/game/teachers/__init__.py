"""Planners that label moves: the best one, and all the safe ones."""
