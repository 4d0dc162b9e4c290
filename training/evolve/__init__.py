"""The RL Loop's public import paths. Its code is in `training.algorithms.rl_loop`."""
