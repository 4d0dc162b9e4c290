"""The rules, teachers, rewards and Gymnasium environments. Importing it registers `SnakeLab/Snake-v0`."""

from gymnasium import register

register(
    "SnakeLab/Snake-v0",
    entry_point="rollouts.game.env:SnakeEnv",
    vector_entry_point="rollouts.game.vector_env:SnakeVectorEnv",
)
