from dataclasses import dataclass

from training.learners.contracts import Learner


@dataclass(frozen=True)
class Limits:
    """When a run ends unasked. With none set, it trains until it is stopped."""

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
