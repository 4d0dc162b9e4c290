"""How long a phase will take, and what to say when that is hours."""

from training.algorithms.contracts import Learner, Pace
from training.runs.lifecycle.runtime import Estimate
from training.settings.recipes import QUICKER

HOUR = 3600
LONG_SECONDS = 2 * HOUR


def estimate(learner: Learner, pace: Pace, recipe: str) -> Estimate:
    rounds, budget = learner.counters.rounds, learner.budget_rounds
    remaining = max(budget - rounds, 0) * pace.round_seconds + pace.once_seconds
    quicker = QUICKER.get(recipe) if remaining >= LONG_SECONDS else None
    return Estimate(
        round_seconds=round(pace.round_seconds, 3),
        remaining_seconds=round(remaining, 3),
        rounds=rounds,
        budget_rounds=budget,
        quicker_recipe=quicker,
    )


def in_words(found: Estimate, size: int) -> str:
    left = max(found.budget_rounds - found.rounds, 0)
    sentence = f"A round takes about {duration(found.round_seconds)}"
    if not left:
        return f"{sentence}, and the budget is spent."
    rounds = f"{left} round{'s' if left > 1 else ''}"
    sentence += f", and the rest of the budget ({rounds}) about {duration(found.remaining_seconds)}."
    if found.quicker_recipe is None:
        return sentence
    recipe = found.quicker_recipe
    return (
        f"{sentence} That is hours on this device, and the recipe `{recipe}` is much quicker:"
        f" pause this run, then `train --stage {size} --recipe {recipe} --start-over`."
    )


def duration(seconds: float) -> str:
    for unit, length in (("days", 24 * HOUR), ("hours", HOUR), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
