"""The games that hold the Play page's rules to the engine's: a seed and the moves must give the rest.

After a change of the rules, write them again with `uv run -m tests.browser.seeded_games`.
"""

import numpy as np
import orjson

from rollouts.game.playing import RolloutBatch
from rollouts.game.positions import boards_from_states
from rollouts.game.state import target_of
from rollouts.game.teachers.cycle import cycle_places
from rollouts.game.terms import ACTIONS, DIRECTIONS, RIGHT
from tests.browser.python_games import FOLDER
from training.policies.names import find_policy
from training.registry import teacher_for

FILE = FOLDER / "seeded.json"
SEEDS = (0, 7, 2**32 - 1)
PLACED = {"size": 6, "snake": [[2, 1], [1, 1], [1, 0], [0, 0]], "food": [5, 5], "dir": "R"}


def careful(boards):
    return teacher_for("tree", boards.size).best_moves(boards)


def blundering(boards):
    """Turns on the spot once it is long enough to bite itself."""
    return np.where(boards.games["length"] > 7, RIGHT, careful(boards))


def bolting(boards):
    """Goes straight on after three meals."""
    return np.where(boards.games["length"] > 4, ACTIONS.index("S"), careful(boards))


def circling(boards):
    return np.where(boards.games["length"] == 3, RIGHT, careful(boards))


def plodding(boards):
    """Takes no shortcut off the cycle, and so meets the step cap."""
    places, size = cycle_places(boards.size), boards.size
    targets = np.array([[target_of(game, move, size) for move in range(3)] for game in boards.games])
    ahead = (places[targets] - places[boards.games["head"]][:, None]) % size**2
    return np.where(targets >= 0, ahead, size**2).argmin(axis=1)


def play(size, choose, state=None):
    rules = find_policy("teacher:tree").load().whole_game_rules(size)
    batch = RolloutBatch(rules, SEEDS, len(SEEDS), state and boards_from_states(rules, [state] * len(SEEDS)))
    while not batch.over:
        batch.advance(lambda boards: (choose(boards), None))
    for game in batch.outcomes().recorded:
        start = {"snake": game.start.tolist(), "food": game.foods[0].tolist()}
        yield {
            "size": size,
            "seed": game.seed,
            "max_steps": rules.max_steps,
            "placed": state is not None,
            "start": {"size": size, **start, "dir": DIRECTIONS[game.start_direction]},
            "actions": "".join(ACTIONS[action] for action in game.actions),
            "foods": (game.foods @ [1, size]).tolist(),
            "end_reason": game.end_reason,
            "length": game.length,
        }


def seeded_games():
    plans = [(4, careful), (5, careful), (6, careful, PLACED), (6, circling), (10, plodding)]
    plans += [(11, blundering), (64, bolting)]
    return [game for plan in plans for game in play(*plan)]


if __name__ == "__main__":
    FILE.write_bytes(orjson.dumps(seeded_games()) + b"\n")
