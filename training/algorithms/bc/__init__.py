"""Behaviour cloning: the algorithm, and the sources of its samples."""
