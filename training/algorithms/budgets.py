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


def _of_vision(phase: str, size: int) -> Budget:
    return next(row[phase] for largest, row in VISION.items() if size <= largest)


def _of_fast(phase: str, size: int) -> Budget:
    # A game's steps grow with N⁴, so a larger board has fewer evals, of fewer games.
    base, scale = TEN_BY_TEN[phase], max(size / 10, 1.0)
    rounds = max(FEWEST_ROUNDS, round(base.rounds / scale))
    games = max(FEWEST_RANKING_GAMES, round(base.ranking_games / scale**2))
    return Budget(rounds, round(base.passes * (size / 10) ** GROWTH[phase] / rounds), games)


def budget_of(spec: RunSpec) -> Budget:
    section = getattr(spec.settings, spec.phase)
    chosen: tuple[int | Auto, ...] = (
        section.budget_rounds,
        section.episodes_per_train,
        spec.settings.snake.ranking_games,
    )
    of_recipe = {"fast": _of_fast, "vision": _of_vision}[spec.settings.snake.budgets]
    pairs = zip(chosen, of_recipe(spec.phase, spec.size), strict=True)
    return Budget(*(automatic if value == "auto" else value for value, automatic in pairs))
