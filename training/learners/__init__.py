"""Behaviour cloning, PPO and evaluation. Nothing here knows of Django or the data folder."""
