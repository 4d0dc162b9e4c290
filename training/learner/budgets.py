"""What `auto` means for the settings that count work. They count steps, never seconds, so a seed repeats.

A stored run says `auto`, not these numbers: to change them is to change how it resumes and repeats.
"""

from dataclasses import replace
from typing import NamedTuple

from rollouts.game.terms import MAX_SIZE
from training.learner.spec import RunSpec
from training.scores import EVAL_ROLLOUTS
from training.settings.phase import PHASE_SETTINGS


class Budget(NamedTuple):
    rounds: int
    passes_per_round: int  # BC's passes, or PPO's cycles
    ranking_games: int
    lr_share: float = 1.0
    score_every: int = 1  # rounds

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
# BC makes the network safe, and PPO makes it quick. A few games cannot tell a large board's halfway
# checkpoint from its last, so that one is not scored.
VISION2 = {
    10: {"bc": Budget(2, 4, 100), "ppo": Budget(3, 30, 200)},
    20: {"bc": Budget(1, 12, 0), "ppo": Budget(2, 32, 20, score_every=2)},
    MAX_SIZE: {"bc": Budget(1, 12, 0), "ppo": Budget(2, 44, 8, score_every=2)},
}
# The cycle teacher's game takes 1,450 steps on 10×10 and 103,000 on 30×30, so fewer rounds are scored there.
STANDARD = {
    10: {"bc": Budget(24, 4, 100, score_every=4), "ppo": Budget(6, 1, 100, score_every=3)},
    20: {"bc": Budget(96, 4, 60, score_every=8), "ppo": Budget(16, 1, 60, score_every=8)},
    MAX_SIZE: {"bc": Budget(100, 4, 40, score_every=10), "ppo": Budget(20, 1, 40, score_every=10)},
}
TABLES = {"fast2": FAST2, "vision": VISION, "vision2": VISION2, "standard": STANDARD}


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
    section, snake = getattr(spec.settings, spec.phase), spec.settings.snake
    asked = {
        "rounds": section.budget_rounds,
        "passes_per_round": section.episodes_per_train,
        "ranking_games": snake.ranking_games,
        "score_every": snake.score_every,
    }
    table = _automatic(snake.budgets, spec.phase, spec.size)
    if section.eval_max_steps != "auto":  # the recorded games may be cut, so they cannot stand in
        table = table._replace(ranking_games=table.ranking_games or EVAL_ROLLOUTS)
    return table._replace(**{name: value for name, value in asked.items() if value != "auto"})


def with_numbers(spec: RunSpec) -> RunSpec:
    budget, ppo = budget_of(spec), spec.settings.ppo
    numbers = {
        f"{spec.phase}.budget_rounds": budget.rounds,
        f"{spec.phase}.episodes_per_train": budget.passes_per_round,
        f"{spec.phase}.lr": spec.settings.of(spec.phase).lr * budget.lr_share,
        "snake.ranking_games": budget.ranking_games,
        "snake.score_every": budget.score_every,
    }
    for name in ("masking", "shaping", "discount_by_food", "privileged_critic"):
        if getattr(ppo, name) == "auto":
            numbers[f"ppo.{name}"] = ppo.guided
    return replace(spec, settings=PHASE_SETTINGS.apply(numbers, spec.settings))
