"""A score and a comparison, as a terminal shows them."""

from collections.abc import Iterator

from training.scores import Score


def from_starts(score: Score) -> str:
    return f", from {score.starts}" if score.starts else ""


def starts_caveats(score: Score) -> Iterator[str]:
    positions = score.starts.positions if score.starts else None
    if positions and positions > score.games:
        yield f"Only the first {score.games:,} of the {positions:,} starts were played: raise --games."
    if positions:
        yield "The intervals allow for other food, but not for other starts than these."
