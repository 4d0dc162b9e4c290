"""Scores, their intervals, and comparisons of policies on the same seeds."""
