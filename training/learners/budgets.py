"""What `auto` means for the settings that count work. They count steps, never seconds, so a seed repeats."""

from typing import NamedTuple

from training.learners.contracts import RunSpec
from training.settings import Auto


class Budget(NamedTuple):
    rounds: int
    passes_per_round: int  # BC's passes, or PPO's cycles
    ranking_games: int

    @property
    def passes(self) -> int:
        return self.rounds * self.passes_per_round


def _automatic(phase: str, size: int) -> Budget:
    # An eval's games grow with N⁴, so a larger board gets fewer of them, and longer rounds between them.
    scale = max(size / 10, 0.4)
    passes = {"bc": 8, "ppo": 16}[phase]
    return Budget(10, max(1, round(passes * scale**2)), min(256, max(8, round(256 / scale**2))))


def budget_of(spec: RunSpec) -> Budget:
    section = getattr(spec.settings, spec.phase)
    chosen: tuple[int | Auto, ...] = (
        section.budget_rounds,
        section.episodes_per_train,
        spec.settings.snake.ranking_games,
    )
    pairs = zip(chosen, _automatic(spec.phase, spec.size), strict=True)
    return Budget(*(automatic if value == "auto" else value for value, automatic in pairs))
