from training.algorithms.rl_loop.trainer import AgentTrainer

__all__ = ["AgentTrainer"]
