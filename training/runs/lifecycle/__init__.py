"""Claiming, dispatching, executing, stopping, probing and repairing: once, for every kind of run."""
