"""A user's algorithm, or one of Stable-Baselines3's, with all that the lab does around it."""
