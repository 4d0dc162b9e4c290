"""Short jobs that run beside training: manual rollouts, explanations of lost games, and comparisons."""
