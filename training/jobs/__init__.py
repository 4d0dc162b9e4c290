"""Short jobs that run beside training: playing a checkpoint's manual rollouts."""
