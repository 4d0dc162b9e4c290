"""The shapes that a cell may hold. Each is drawn on a square of `side` pixels, and the head faces up."""

from PIL.ImageDraw import ImageDraw

FULL = 255
BODY_MARGIN = 0.15


def _disc(pen: ImageDraw, side: int, x: float, y: float, radius: float) -> None:
    pen.circle((x * side - 0.5, y * side - 0.5), radius * side - 0.5, FULL)


def body(links: int, pen: ImageDraw, side: int) -> None:
    """Bit d of `links` joins it to its neighbour in direction d."""
    near, middle, far = round(BODY_MARGIN * side), side // 2, side - 1 - round(BODY_MARGIN * side)
    if links:
        pen.ellipse((near, near, far, far), FULL)
    arms = [
        (near, 0, far, middle),
        (middle, near, side, far),
        (near, middle, far, side),
        (0, near, middle, far),
    ]
    for direction, arm in enumerate(arms):
        if links >> direction & 1:
            pen.rectangle(arm, FULL)


def head(pen: ImageDraw, side: int) -> None:
    pen.rounded_rectangle((0.06 * side, 0.04 * side, 0.94 * side - 1, 0.98 * side - 1), 0.34 * side, FULL)


def eyes(pen: ImageDraw, side: int) -> None:
    for x in (0.32, 0.68):
        _disc(pen, side, x, 0.36, 0.09)


def cross(pen: ImageDraw, side: int) -> None:
    low, high = 0.28 * side, 0.72 * side
    for ends in ((low, low, high, high), (low, high, high, low)):
        pen.line(ends, FULL, round(0.14 * side))


def food(pen: ImageDraw, side: int) -> None:
    _disc(pen, side, 0.5, 0.5, 0.32)
