"""Written as its own program would be: it plans, answers with directions, prints, and reads a file."""

import json
import sys
from pathlib import Path

from routes import route_to, step

STEPS = json.loads(Path("steps.json").read_text())
plan, expected, seen = [], None, 0


def move(state):
    global plan, expected, seen
    assert state["t"] == seen, "it must see each move of one game, and no other game"
    seen += 1
    snake = [tuple(cell) for cell in state["snake"]]
    if not plan or snake[0] != expected:
        plan = route_to(tuple(state["food"]), snake, state["size"], STEPS)
        print(f"planned {len(plan)} moves at length {len(snake)}", file=sys.stderr)
    direction = plan.pop(0) if plan else "Up"
    expected = step(snake[0], STEPS[direction])
    return direction


if __name__ == "__main__":
    for line in sys.stdin:
        state = json.loads(line)
        if state.get("new_game"):
            plan, seen = [], 0
        print(move(state), flush=True)
