"""Draws a moment of a game as palette indexes: the board, and a caption under it."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from rollouts.export import pieces
from rollouts.export.inks import (
    FIRST_INK,
    GROUND,
    PAPER,
    SHADES,
    STRENGTHS,
    Ink,
    Pixels,
    paint,
    stencil,
    strengths_of,
)
from rollouts.export.moments import Moment
from rollouts.game.terms import STEP_X, STEP_Y

BOARD_PIXELS, SMALLEST_CELL = 420, 8
MARGIN, CAPTION_HEIGHT, FONT_SIZE = 12, 26, 15
ENDINGS = {
    "win": "Won",
    "wall": "Hit the wall",
    "body": "Hit itself",
    "starved": "Starved",
    "step_cap": "Out of steps",
}
CRASHES = ("wall", "body", "starved")


def _directions(moves: NDArray[np.int64]) -> NDArray[np.int64]:
    return ((moves[:, :1] == STEP_X) & (moves[:, 1:] == STEP_Y)).argmax(axis=1)


class Painter:
    def __init__(self, size: int, steps: int, end_reason: str) -> None:
        self._size, self._steps, self._end_reason = size, steps, end_reason
        self._cell = cell = max(SMALLEST_CELL, BOARD_PIXELS // size)
        self._side = size * cell
        self._bodies = np.array([stencil(cell, partial(pieces.body, links)) for links in range(16)])
        self._head, self._eyes, self._cross, self._food = (
            stencil(cell, piece) for piece in (pieces.head, pieces.eyes, pieces.cross, pieces.food)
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
        write = partial(ImageDraw.Draw(mask).text, fill=pieces.FULL, font=self._font)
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
