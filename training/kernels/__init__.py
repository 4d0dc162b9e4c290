"""Compiled loops that serve a network or a learner, where the game has no need of them."""
