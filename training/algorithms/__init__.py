"""Behaviour cloning, PPO and the RL Loop. Nothing here knows of Django or of stages."""
