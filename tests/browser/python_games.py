"""The games that the console's unit tests replay: one for each ending, played and recorded by Python.

After a change of the rollout format, write them again with `uv run -m tests.browser.python_games`.
"""

from pathlib import Path

import numpy as np
import orjson

from rollouts.game.playing import RolloutBatch
from rollouts.game.terms import END_REASONS, RIGHT, Rewards, Rules
from rollouts.recording import Metadata, record
from training.registry import teacher_for

FOLDER = Path(__file__).parents[2] / "frontend" / "src" / "testing" / "games"
REWARDS = Rewards(hunger_grace_steps=3)
SEEDS = range(60)


def play(rules, choose, seeds=SEEDS):
    random = np.random.default_rng(0)
    match = RolloutBatch(rules, seeds, record=len(seeds))
    while not match.over:
        match.advance(lambda boards: (choose(boards), random.dirichlet([1, 1, 1], len(boards))))
    return match.outcomes().recorded


def candidates():
    random = np.random.default_rng(1)

    def careless(boards):
        blunders = random.random(len(boards)) < 0.08
        return np.where(
            blunders, random.integers(3, size=len(boards)), teacher_for("cycle", 5).best_moves(boards)
        )

    yield from play(Rules(4, 2048, rewards=REWARDS), teacher_for("tree", 4).best_moves)
    yield from play(Rules(5, 30, rewards=REWARDS), careless)
    yield from play(Rules(4, 2048, rewards=REWARDS), lambda boards: np.full(len(boards), RIGHT))


def write_games():
    games = [game for game in candidates() if game.steps > 10]
    for ending in END_REASONS.values():
        game = next(game for game in games if game.end_reason == ending)
        occasion = Metadata("ppo", "eval", 12, 1_700_000_000_000)
        (FOLDER / f"{ending}.json").write_bytes(orjson.dumps(record(game, occasion, 1)) + b"\n")


if __name__ == "__main__":
    write_games()
