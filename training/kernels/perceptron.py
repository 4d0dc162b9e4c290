"""A multi-layer perceptron that plays from an `ahead` view, many steps at a time, in compiled code.

A whole game is tens of thousands of steps, and a trip through Python and torch for each costs more than
the network does. Each game's sums are also made in one fixed order, whatever other games are played with it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.engine import step_game
from rollouts.game.playing import Segment
from rollouts.game.state import Cells, Game, Games
from rollouts.game.terms import PLAYING, Rules
from rollouts.game.views.ahead import encode_game

Floats = NDArray[np.float32]

ROWS_AT_ONCE = 4


class Layer(NamedTuple):
    weights: Floats  # (inputs, outputs)
    biases: Floats


class Workspace(NamedTuple):
    """For one game at a time. Each array is as long as the widest layer, and a little more."""

    signal: Floats  # the input of a layer, and then its output
    rows: NDArray[np.uint32]  # where the input is not 0
    values: Floats  # and what it is there


@compiled
def gather_inputs(space: Workspace, inputs: int, rectify: bool) -> int:
    """List the inputs that are not 0, which are a minority, and return their number."""
    count = np.uint32(0)
    for row in range(inputs):
        value = space.signal[row]
        space.rows[count], space.values[count] = row, value
        count = np.uint32(count + ((value > 0) | ((value < 0) & (not rectify))))
    for spare in range(count, count + ROWS_AT_ONCE):
        space.rows[spare], space.values[spare] = 0, 0.0
    return int(count)


@compiled
def apply_layer(layer: Layer, space: Workspace, rectify_inputs: bool) -> None:
    count = gather_inputs(space, len(layer.weights), rectify_inputs)
    signal, rows, values, weights = space.signal, space.rows, space.values, layer.weights
    for output in range(len(layer.biases)):
        signal[output] = layer.biases[output]
    for at in range(0, count, ROWS_AT_ONCE):
        a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
        of_a, of_b = weights[rows[at]], weights[rows[at + 1]]
        of_c, of_d = weights[rows[at + 2]], weights[rows[at + 3]]
        for output in range(len(layer.biases)):
            signal[output] += (a * of_a[output] + b * of_b[output]) + (c * of_c[output] + d * of_d[output])


@compiled
def compute_logits(
    game: Game, entered_at: Cells, size: int, layers: tuple[Layer, ...], space: Workspace
) -> None:
    """They are left at the start of `space.signal`."""
    encode_game(game, entered_at, size, len(layers[0].weights), space.signal)
    for depth in range(len(layers)):
        apply_layer(layers[depth], space, depth > 0)


@compiled
def choose(logits: Floats, probabilities: Floats) -> int:
    """The argmax. The softmax is left in `probabilities`."""
    best, total = 0, 0.0
    for action in range(len(probabilities)):
        best = action if logits[action] > logits[best] else best
    for action in range(len(probabilities)):
        probabilities[action] = np.exp(logits[action] - logits[best])
        total += probabilities[action]
    for action in range(len(probabilities)):
        probabilities[action] /= total
    return best


@compiled
def play_all(
    games: Games, entered_at: Cells, rules: Rules, layers: tuple[Layer, ...], space: Workspace, out: Segment
) -> None:
    for index in range(len(games)):
        game: Game = games[index]
        for step in range(out.actions.shape[1]):
            if game.ending != PLAYING:
                break
            compute_logits(game, entered_at[index], rules.size, layers, space)
            action = choose(space.signal, out.probabilities[index, step])
            out.rewards[index] += step_game(game, entered_at[index], action, rules)
            out.actions[index, step], out.foods[index, step] = action, game.food


def workspace_for(layers: tuple[Layer, ...]) -> Workspace:
    width = max(max(layer.weights.shape) for layer in layers) + ROWS_AT_ONCE
    return Workspace(np.zeros(width, np.float32), np.zeros(width, np.uint32), np.zeros(width, np.float32))


def play_segment(layers: tuple[Layer, ...], steps: int, boards: Boards) -> Segment:
    """Take each game up to `steps` further by the argmax of `layers`, which have a ReLU between them."""
    segment = Segment.blank(len(boards), steps)
    play_all(boards.games, boards.entered_at, boards.rules, layers, workspace_for(layers), segment)
    return segment
