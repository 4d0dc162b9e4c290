"""A GIF's one palette, in the console's colours. Each ink has a few strengths, which smooth its edges."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

Pixels = NDArray[np.uint8]

STRENGTHS = 4  # an ink's; 0 is none of it
SHADES = 16  # of the body, from the tail to the neck; a step repaints a cell for each, so more cost bytes
OVERSAMPLING = 4
PAPER, GROUND, UNCHANGED = 0, 1, 255  # indexes; the ground has two
FIRST_INK = 3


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


def stencil(side: int, draw: Callable[[ImageDraw.ImageDraw, int], object]) -> Pixels:
    """A square with smooth edges. `draw` is given a pen and the side of a larger square."""
    mask = Image.new("L", (side * OVERSAMPLING,) * 2)
    draw(ImageDraw.Draw(mask), mask.width)
    return strengths_of(mask.reduce(OVERSAMPLING))
