"""Runs: the one life cycle, the training of a phase, and the kinds of run that use them."""
