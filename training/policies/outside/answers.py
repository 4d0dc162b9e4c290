"""What a bot may answer, and the faults that forfeit a game. A bot's own process imports this too."""

from typing import Literal, NamedTuple

from training.policies.outside.user_code import describe

# In the order of the game's terms, which are not imported: that would treble a bot's time to start.
TURNS, HEADINGS = ("l", "s", "r"), ("up", "right", "down", "left")
MOVES = "L, S, R, up, right, down or left"
LOAD_SECONDS = 60


class Fault(NamedTuple):
    ending: Literal["raised", "bad_move", "too_slow"]
    cause: str


SLOW_TO_LOAD = Fault("too_slow", f"It took over {LOAD_SECONDS} s to load.")


def too_slow(seconds: float) -> Fault:
    return Fault("too_slow", f"It took over {seconds:g} s for a move.")


def raised(error: BaseException) -> Fault:
    return Fault("raised", f"It raised {describe(error)}.")


def bad_move(answer: object, wanted: str = MOVES) -> Fault:
    return Fault("bad_move", f"It answered {' '.join(repr(answer).split()):.60}, and not {wanted}.")


def action_of(answer: object, heading: str) -> int | Fault:
    """`heading` is the state's `dir`. The opposite direction gives the action `BACK`."""
    word = answer.lower() if isinstance(answer, str) else None
    if word in TURNS:
        return TURNS.index(word)
    if word in HEADINGS:
        return (HEADINGS.index(word) - "URDL".index(heading) + 1) % 4
    if word in ("u", "d"):  # as `dir` is written, so its "L" and "R" were not meant as turns either
        return bad_move(answer, f"{MOVES}. L and R are turns, so write all four directions in full")
    return bad_move(answer)
