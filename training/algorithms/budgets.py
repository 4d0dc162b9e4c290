"""What `auto` means for the settings that count work. They count steps, never seconds, so a seed repeats.

A stored run says `auto`, not these numbers: to change them is to change how it resumes and repeats.
"""

from typing import NamedTuple

from rollouts.game.terms import MAX_SIZE
from training.algorithms.contracts import RunSpec
from training.settings.schema import Auto


class Budget(NamedTuple):
    rounds: int
    passes_per_round: int  # BC's passes, or PPO's cycles
    ranking_games: int
    lr_share: float = 1.0

    @property
    def passes(self) -> int:
        return self.rounds * self.passes_per_round


TEN_BY_TEN = {"bc": Budget(4, 8, 256), "ppo": Budget(8, 4, 256)}
# A larger board's passes grow with this power of its side. PPO keeps gaining long after BC has stopped.
GROWTH = {"bc": 1.0, "ppo": 1.5}
FEWEST_ROUNDS, FEWEST_RANKING_GAMES = 2, 8


# Each row serves the boards up to its size. Evals are few on the large ones, where a game is dear.
VISION = {
    10: {"bc": Budget(3, 10, 40), "ppo": Budget(3, 28, 100)},
    20: {"bc": Budget(1, 12, 0), "ppo": Budget(2, 48, 12)},
    MAX_SIZE: {"bc": Budget(1, 4, 0), "ppo": Budget(1, 48, 0)},
}


# BC only has to make a large board's network safe. Beyond 20×20 a choice's cost is mostly noise, and PPO
# gains more at a lower rate.
FAST2 = {
    10: {"bc": Budget(4, 8, 256), "ppo": Budget(4, 7, 512)},
    14: {"bc": Budget(2, 16, 128), "ppo": Budget(4, 8, 256)},
    20: {"bc": Budget(1, 16, 32), "ppo": Budget(3, 12, 128)},
    30: {"bc": Budget(1, 32, 16), "ppo": Budget(2, 24, 96, 0.3)},
    MAX_SIZE: {"bc": Budget(1, 32, 8), "ppo": Budget(2, 24, 16, 0.3)},
}
TABLES = {"fast2": FAST2, "vision": VISION}


def _of_fast(phase: str, size: int) -> Budget:
    # A game's steps grow with N⁴, so a larger board has fewer evals, of fewer games.
    base, scale = TEN_BY_TEN[phase], max(size / 10, 1.0)
    rounds = max(FEWEST_ROUNDS, round(base.rounds / scale))
    games = max(FEWEST_RANKING_GAMES, round(base.ranking_games / scale**2))
    return Budget(rounds, round(base.passes * (size / 10) ** GROWTH[phase] / rounds), games)


def _automatic(name: str, phase: str, size: int) -> Budget:
    if name == "fast":
        return _of_fast(phase, size)
    return next(row[phase] for largest, row in TABLES[name].items() if size <= largest)


def budget_of(spec: RunSpec) -> Budget:
    section = getattr(spec.settings, spec.phase)
    chosen: tuple[int | Auto, ...] = (
        section.budget_rounds,
        section.episodes_per_train,
        spec.settings.snake.ranking_games,
    )
    table = _automatic(spec.settings.snake.budgets, spec.phase, spec.size)
    rounds, passes, games = (auto if it == "auto" else it for it, auto in zip(chosen, table[:3], strict=True))
    return Budget(rounds, passes, games, table.lr_share)
