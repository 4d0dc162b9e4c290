"""Wins from `bot:greedy`'s positions on 10×10: `uv run scripts/benchmarks/handovers.py [POLICY …]`."""

import argparse
from typing import Any

import numpy as np

import training
from rollouts.game.boards import Boards
from rollouts.game.bots import greedy_moves
from rollouts.game.terms import MAX_STEPS, WAIT, Rules
from scripts.benchmarks.commands import show
from training.evaluation.scoring import reporting_seeds

SIZE, LENGTHS, GAMES_AT_ONCE = 10, (10, 20, 40), 10_000
POLICIES = ("teacher:tree", "teacher:streets", "pretrained:10", "pretrained:any", "pretrained:vision-10")


def greedy_positions(length: int, count: int) -> list[dict[str, Any]]:
    """Of the games in which it grows that long. Some are already lost, whoever takes over."""
    states: list[dict[str, Any]] = []
    seed = 0
    while len(states) < count:
        boards = Boards.new(Rules(SIZE, MAX_STEPS), reporting_seeds(seed, GAMES_AT_ONCE))
        growing = ~boards.finished
        while growing.any():
            boards.step(np.where(growing, greedy_moves(boards)[0], WAIT))
            growing = ~boards.finished & (boards.games["length"] < length)
        states += map(boards.state, np.flatnonzero(~boards.finished)[:count].tolist())
        seed += 1
    return states[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=POLICIES)
    parser.add_argument(
        "--games", type=int, default=1000, help="from each length, each from its own position"
    )
    options = parser.parse_args()
    starts = {length: greedy_positions(length, options.games) for length in LENGTHS}
    for policy in options.policies:
        scores = {
            length: training.evaluate(policy, games=options.games, starts=starts[length])
            for length in LENGTHS
        }
        show({"policy": policy} | {f"length {length}": score["win_rate"] for length, score in scores.items()})


if __name__ == "__main__":
    main()
