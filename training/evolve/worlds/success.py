from training.algorithms.rl_loop.envs.gym import Ending

__all__ = ["Ending"]
