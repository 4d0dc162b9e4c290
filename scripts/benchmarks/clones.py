"""Clones of two scripted players, which stand in for people: `uv run scripts/benchmarks/clones.py`.

Each is also a bot: `scripts/benchmarks/clones.py:careful`.
"""

import random
import sys
import tempfile
from pathlib import Path
from typing import Any

State = dict[str, Any]
STEPS = {"U": (0, -1), "R": (1, 0), "D": (0, 1), "L": (-1, 0)}
SLIPS = 0.15
PICTURE = Path(__file__).parents[2] / "docs" / "images" / "clones.png"


def _merit(state: State, move: str) -> tuple[bool, bool, int, int]:
    """Stay alive, keep room for the whole snake, head for the food, and of equals go straight, then right."""
    dx, dy = STEPS["URDL"[("URDL".index(state["dir"]) + "LSR".index(move) - 1) % 4]]
    head = state["snake"][0][0] + dx, state["snake"][0][1] + dy
    free = {(x, y) for x in range(state["size"]) for y in range(state["size"])}
    free -= set(map(tuple, state["snake"][:-1]))
    room = [head] if head in free else []
    for x, y in room:
        room += [cell for dx, dy in STEPS.values() if (cell := (x + dx, y + dy)) in free and cell not in room]
    is_roomy = len(room) >= len(state["snake"]) or tuple(state["snake"][-1]) in room
    return (
        bool(room),
        is_roomy,
        -abs(head[0] - state["food"][0]) - abs(head[1] - state["food"][1]),
        "LRS".index(move),
    )


def careful(states: list[State]) -> list[str]:
    return [max("LSR", key=lambda move: _merit(state, move)) for state in states]


def sloppy(states: list[State]) -> list[str]:
    """As `careful`, but some of its moves are any that does not collide."""
    moves = careful(states)
    for index, state in enumerate(states):
        luck = random.Random(str(state))
        if luck.random() < SLIPS:
            moves[index] = luck.choice([move for move in "LSR" if _merit(state, move)[0]] or ["S"])
    return moves


def agreements(clone: Path, games: Path) -> dict[str, float]:
    """On the positions of games that no clone has seen."""
    from rollouts.recording import read_rollout, steps_window
    from training import load_policy

    steps = [step for path in games.iterdir() for step in steps_window(read_rollout(path), 0, 2048)[:-1]]
    states = [{"size": 6, **step} for step in steps]
    own = load_policy(clone).act(states)
    others: dict[str, list[Any]] = {"player": [it["action"] for it in steps]}
    others |= {name: load_policy(f"teacher:{name}").act(states) for name in ("tree", "cycle")}
    return {name: round(sum(map(str.__eq__, own, theirs)) / len(own), 3) for name, theirs in others.items()}


def measure(data: Path, player: str) -> list[dict[str, Any]]:
    from scripts.benchmarks.commands import manage, show

    bot = f"{__file__}:{player}"
    show(manage(data, f"evaluate {bot} --size 6 --games 50 --seed 1 --record {data / player}").output)
    manage(data, f"evaluate {bot} --size 6 --games 100 --seed 2 --record {data / player}-unseen")
    manage(data, f"demos import {player} {data / player}")
    design = "--stage 6 --phase bc --recipe fast --seeds 0,1,2 --games 200 --vary bc.demo_games=1,5,20,50"
    answer = manage(
        data, f"experiment run {player} {design}", {"bc.demos": player, "bc.held_out_share": 0}
    ).output
    for variant in answer["variants"]:
        show({"player": player, "games": variant["settings"], "coverage": variant["mean_coverage"]})
    for trial in answer["variants"][-1]["trials"]:
        weights = next((data / trial["trial"] / "6/bc/checkpoints/best").iterdir())
        show({"seed": trial["seed"], "agreement": agreements(weights, data / f"{player}-unseen")})
    return list(answer["variants"])


def main() -> None:
    from matplotlib.figure import Figure

    picture = Figure(figsize=(6, 3.4), layout="constrained")
    axes = picture.subplots()
    with tempfile.TemporaryDirectory() as data:
        for player in ("careful", "sloppy"):
            variants = measure(Path(data), player)
            games, means = (
                [it["settings"]["bc.demo_games"] for it in variants],
                [it["mean_coverage"] for it in variants],
            )
            axes.plot(
                games, [it["mean"] for it in means], "o-", label=f"clone of the scripted {player} player"
            )
            low, high = zip(*(it["interval"] for it in means), strict=True)
            axes.fill_between(games, low, high, alpha=0.2)
    axes.set(xscale="log", xlabel="Games learned from", ylabel="Coverage on 6×6", ylim=(0, 0.7))
    axes.set_xticks(games, map(str, games))
    axes.grid(alpha=0.3)
    axes.legend()
    picture.savefig(sys.argv[1] if len(sys.argv) > 1 else PICTURE, dpi=100)


if __name__ == "__main__":
    main()
