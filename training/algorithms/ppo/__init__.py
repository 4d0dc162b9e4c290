"""Proximal policy optimization, on Stable-Baselines3."""
