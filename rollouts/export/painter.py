"""Draws a moment of a game, with a caption, as indexes into one palette of the console's colours."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageFont
from PIL.ImageDraw import ImageDraw as Pen

from rollouts.game.terms import STEP_X, STEP_Y

Pixels = NDArray[np.uint8]

STRENGTHS = 4  # an ink's; 0 is none of it
SHADES = 16  # of the body, from the tail to the neck; a step repaints a cell for each, so more cost bytes
OVERSAMPLING = 4
PAPER, GROUND, UNCHANGED = 0, 1, 255  # indexes; the ground has two
FIRST_INK = 3
FULL = 255
BODY_MARGIN = 0.15
BOARD_PIXELS, SMALLEST_CELL = 420, 8
MARGIN, CAPTION_HEIGHT, FONT_SIZE = 12, 26, 15
ENDINGS = {
    "win": "Won",
    "wall": "Hit the wall",
    "body": "Hit itself",
    "starved": "Starved",
    "step_cap": "Cut by the cap",
}
CRASHES = ("wall", "body", "starved")


class Moment(NamedTuple):
    t: int
    snake: NDArray[np.int64]  # (length, 2), head first
    food: NDArray[np.int64]  # (1, 2), or (0, 2) on a full board


class Ink(IntEnum):
    HEAD = 0
    EYE = 1
    FOOD = 2
    CRASH = 3
    TEXT = 4
    BODY = 5  # and the shades after it


class Theme(NamedTuple):
    paper: str
    ground: str
    chequer: str
    tail: str
    neck: str
    head: str
    eye: str
    food: str
    text: str


THEMES = {
    "light": Theme(
        paper="#ffffff",
        ground="#f4f5f9",
        chequer="#e9ebf2",
        tail="#13a3b5",
        neck="#4329d6",
        head="#ffbe1a",
        eye="#2a1d00",
        food="#e02d7b",
        text="#3b4152",
    ),
    "dark": Theme(
        paper="#14171f",
        ground="#1e222c",
        chequer="#252a37",
        tail="#0f8c9c",
        neck="#7062ff",
        head="#ffc933",
        eye="#2a1d00",
        food="#f0448f",
        text="#c5cad8",
    ),
}


def palette(theme: Theme) -> bytes:
    paper, ground, chequer, tail, neck, head, eye, food, text = map(ImageColor.getrgb, theme)
    on_board = np.mean([ground, chequer], axis=0)
    inks = [(on_board, head), (head, eye), (on_board, food), (head, food), (paper, text)]
    inks += [(on_board, shade) for shade in np.linspace(tail, neck, SHADES)]
    blends = [np.linspace(backdrop, colour, STRENGTHS + 1)[1:] for backdrop, colour in inks]
    colours = np.concatenate([[paper, ground, chequer], *blends])
    return colours.round().astype(np.uint8).tobytes().ljust(3 * 256, b"\0")


def paint(canvas: Pixels, strengths: Pixels, ink: int | Pixels) -> None:
    np.copyto(canvas, FIRST_INK + ink * STRENGTHS + strengths - 1, casting="unsafe", where=strengths > 0)


def strengths_of(mask: Image.Image) -> Pixels:
    return np.rint(np.asarray(mask) / 255 * STRENGTHS).astype(np.uint8)


def stencil(side: int, draw: Callable[[Pen, int], object]) -> Pixels:
    """A square with smooth edges. `draw` is given a pen and the side of a larger square."""
    mask = Image.new("L", (side * OVERSAMPLING,) * 2)
    draw(Pen(mask), mask.width)
    return strengths_of(mask.reduce(OVERSAMPLING))


# Each shape is drawn on a square of `side` pixels, and the head faces up.
def _disc(pen: Pen, side: int, x: float, y: float, radius: float) -> None:
    pen.circle((x * side - 0.5, y * side - 0.5), radius * side - 0.5, FULL)


def _body(links: int, pen: Pen, side: int) -> None:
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


def _head(pen: Pen, side: int) -> None:
    pen.rounded_rectangle((0.06 * side, 0.04 * side, 0.94 * side - 1, 0.98 * side - 1), 0.34 * side, FULL)


def _eyes(pen: Pen, side: int) -> None:
    for x in (0.32, 0.68):
        _disc(pen, side, x, 0.36, 0.09)


def _cross(pen: Pen, side: int) -> None:
    low, high = 0.28 * side, 0.72 * side
    for ends in ((low, low, high, high), (low, high, high, low)):
        pen.line(ends, FULL, round(0.14 * side))


def _food(pen: Pen, side: int) -> None:
    _disc(pen, side, 0.5, 0.5, 0.32)


def _directions(moves: NDArray[np.int64]) -> NDArray[np.int64]:
    return ((moves[:, :1] == STEP_X) & (moves[:, 1:] == STEP_Y)).argmax(axis=1)


class Painter:
    def __init__(self, size: int, steps: int, end_reason: str) -> None:
        self._size, self._steps, self._end_reason = size, steps, end_reason
        self._cell = cell = max(SMALLEST_CELL, BOARD_PIXELS // size)
        self._side = size * cell
        self._bodies = np.array([stencil(cell, partial(_body, links)) for links in range(16)])
        self._head, self._eyes, self._cross, self._food = (
            stencil(cell, piece) for piece in (_head, _eyes, _cross, _food)
        )
        self._font = ImageFont.load_default(FONT_SIZE)
        self._empty = np.full(
            (self._side + 2 * MARGIN + CAPTION_HEIGHT, self._side + 2 * MARGIN), PAPER, np.uint8
        )
        self._board_of(self._empty)[:] = self._enlarged(GROUND + np.indices((size, size)).sum(axis=0) % 2)

    def frame(self, moment: Moment) -> Pixels:
        canvas, over = self._empty.copy(), moment.t == self._steps
        board, towards_head = self._board_of(canvas), _directions(moment.snake[:-1] - moment.snake[1:])
        for food in moment.food:
            paint(self._cell_of(board, food), self._food, Ink.FOOD)
        self._draw_body(board, moment.snake, towards_head)
        head, turns = self._cell_of(board, moment.snake[0]), -int(towards_head[0])
        outline = np.rot90(self._head, turns)
        # Its soft edge is mixed with the ground's colour, which would show as a seam across the neck.
        paint(head, np.where((head >= FIRST_INK) & (outline > 0), STRENGTHS, outline), Ink.HEAD)
        if over and self._end_reason in CRASHES:
            paint(head, self._cross, Ink.CRASH)
        else:
            paint(head, np.rot90(self._eyes, turns), Ink.EYE)
        self._draw_caption(canvas, moment, ENDINGS.get(self._end_reason, "") if over else "")
        return canvas

    def _draw_body(self, board: Pixels, snake: NDArray[np.int64], towards_head: NDArray[np.int64]) -> None:
        links, inks = np.zeros((2, self._size, self._size), np.uint8)
        x, y = snake.T
        links[y[1:], x[1:]] |= (1 << towards_head).astype(np.uint8)
        links[y[:-1], x[:-1]] |= (1 << (towards_head + 2) % 4).astype(np.uint8)
        inks[y, x] = Ink.BODY + np.linspace(SHADES - 1, max(SHADES - len(snake), 0), len(snake)).round()
        paint(board, self._bodies[links].swapaxes(1, 2).reshape(board.shape), self._enlarged(inks))

    def _draw_caption(self, canvas: Pixels, moment: Moment, ending: str) -> None:
        mask = Image.new("L", (self._side, CAPTION_HEIGHT))
        write = partial(Pen(mask).text, fill=FULL, font=self._font)
        baseline = CAPTION_HEIGHT - 4
        write(
            (0, baseline), f"{ending} at step {moment.t:,}" if ending else f"Step {moment.t:,}", anchor="ls"
        )
        write((self._side, baseline), f"Length {len(moment.snake):,} of {self._size**2:,}", anchor="rs")
        paint(canvas[MARGIN + self._side : -MARGIN, MARGIN:-MARGIN], strengths_of(mask), Ink.TEXT)

    def _board_of(self, canvas: Pixels) -> Pixels:
        return canvas[MARGIN : MARGIN + self._side, MARGIN:-MARGIN]

    def _cell_of(self, board: Pixels, cell: NDArray[np.int64]) -> Pixels:
        left, top = cell * self._cell
        return board[top : top + self._cell, left : left + self._cell]

    def _enlarged(self, cells: Pixels) -> Pixels:
        return cells.repeat(self._cell, axis=0).repeat(self._cell, axis=1)
