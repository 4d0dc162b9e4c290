from dataclasses import dataclass

from training.algorithms.contracts import Learner


@dataclass(frozen=True)
class Limits:
    """When a run ends unasked. With none set, it trains until a stop or its target coverage."""

    rounds: int | None = None  # this many more
    total_rounds: int | None = None  # or else, until the phase has done this many
    to_budget: bool = False  # or else, until the recipe's budget is spent
    minutes: float | None = None

    def target_rounds(self, learner: Learner) -> int | None:
        if self.rounds is not None:
            return learner.counters.rounds + self.rounds
        if self.total_rounds is not None:
            return self.total_rounds
        return learner.budget_rounds if self.to_budget else None

    def target_coverage(self, wanted: float, best: float) -> float | None:
        """A phase pauses at its target once: a resume, or `--rounds`, then trains on beyond it."""
        is_repeat, asks_for_more = (
            self.total_rounds is not None,
            self.rounds is not None or not self.to_budget,
        )
        return None if not wanted or is_repeat or (best >= wanted and asks_for_more) else wanted
