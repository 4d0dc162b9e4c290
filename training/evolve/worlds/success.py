from training.algorithms.rl_loop.envs.success import Ending

__all__ = ["Ending"]
