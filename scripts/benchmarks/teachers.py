"""How both teachers play the three default boards: `uv run scripts/benchmarks/teachers.py`."""

from scripts.benchmarks.commands import show
from training import load_policy
from training.evaluation.scoring import evaluate_policy

GAMES = {10: 2000, 20: 500, 30: 100}

if __name__ == "__main__":
    for name in ("teacher:streets", "teacher:tree", "teacher:cycle"):
        for size, games in GAMES.items():
            show({"policy": name} | evaluate_policy(load_policy(name), size, games, seed=0))
