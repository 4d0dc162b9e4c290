"""Each recipe's work on each board. Budgets count steps, never seconds, so that a seed repeats."""

from typing import NamedTuple

from rollouts.game.terms import MAX_SIZE


class Budget(NamedTuple):
    rounds: int
    passes_per_round: int  # BC's passes, or PPO's cycles
    ranking_games: int
    score_every: int = 1  # rounds


# Each row serves the boards up to its size. Evals are few on the large ones, where a game is dear.
BUDGETS = {
    # The cycle teacher's game takes 1,450 steps on 10×10 and 103,000 on 30×30.
    "standard": {
        10: {"bc": Budget(24, 4, 100, score_every=4), "ppo": Budget(6, 1, 100, score_every=3)},
        20: {"bc": Budget(96, 4, 60, score_every=8), "ppo": Budget(16, 1, 60, score_every=8)},
        MAX_SIZE: {"bc": Budget(100, 4, 40, score_every=10), "ppo": Budget(20, 1, 40, score_every=10)},
    },
    # BC makes the network safe, and PPO makes it quick. A few games cannot tell a large board's halfway
    # checkpoint from its last, so that one is not scored.
    "vision": {
        10: {"bc": Budget(2, 4, 100), "ppo": Budget(3, 30, 200)},
        20: {"bc": Budget(1, 12, 0), "ppo": Budget(2, 32, 20, score_every=2)},
        MAX_SIZE: {"bc": Budget(1, 12, 0), "ppo": Budget(2, 44, 8, score_every=2)},
    },
    # Beyond 10×10 its BC is seldom needed. Beyond 20×20 a choice's cost is mostly noise, so PPO needs more.
    "fast": {
        10: {"bc": Budget(3, 16, 256), "ppo": Budget(3, 8, 512)},
        14: {"bc": Budget(2, 16, 128), "ppo": Budget(3, 8, 256)},
        20: {"bc": Budget(1, 16, 32), "ppo": Budget(2, 8, 64)},
        30: {"bc": Budget(1, 32, 16), "ppo": Budget(2, 14, 32)},
        MAX_SIZE: {"bc": Budget(1, 32, 8), "ppo": Budget(2, 14, 16)},
    },
    "scratch": {
        6: {"bc": Budget(4, 8, 256), "ppo": Budget(5, 12, 200)},
        10: {"bc": Budget(4, 8, 256), "ppo": Budget(10, 50, 200)},
        MAX_SIZE: {"bc": Budget(1, 16, 32), "ppo": Budget(5, 100, 50)},
    },
}


def budget_for(recipe: str, size: int, phase: str) -> Budget:
    return next(row[phase] for largest, row in BUDGETS[recipe].items() if size <= largest)
