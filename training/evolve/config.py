from training.settings.rl_loop import read_config

__all__ = ["read_config"]
