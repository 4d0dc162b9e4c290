"""`pretrained:any` on each board from 5 to 32: `uv run scripts/benchmarks/any_board.py`."""

from scripts.benchmarks.commands import show
from training import load_policy
from training.evaluation.scoring import evaluate_policy

GAMES = {range(5, 13): 1000, range(13, 25): 200, range(25, 33): 40}

if __name__ == "__main__":
    policy = load_policy("pretrained:any")
    for sizes, games in GAMES.items():
        for size in sizes:
            show(evaluate_policy(policy, size, games, seed=0))
