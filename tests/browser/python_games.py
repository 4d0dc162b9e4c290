"""The games that the console's unit tests replay: one for each ending, played and recorded by Python.

After a change of the rollout format, write them again with `uv run -m tests.browser.python_games`.
"""

from pathlib import Path

import numpy as np
import orjson

from rollouts.game.playing import RolloutBatch, Segment
from rollouts.game.terms import ACTIONS, END_REASONS, FORFEITS, RIGHT, STRAIGHT, Rewards, Rules
from rollouts.recording import Metadata, record
from rollouts.referee import Referee
from training.registry import teacher_for

FOLDER = Path(__file__).parents[2] / "frontend" / "src" / "testing" / "games"
REWARDS = Rewards(hunger_grace_steps=3)
OTHER_RULES = Rules(4, 2048, rewards=REWARDS._replace(food_reward=2.5, death_reward=-3.0))
SEEDS = range(60)
OCCASION = Metadata("ppo", "eval", 12, 1_700_000_000_000)


def play(rules, choose, seeds=SEEDS):
    random = np.random.default_rng(0)
    match = RolloutBatch(rules, seeds, record=len(seeds))
    while not match.over:
        match.advance(lambda boards: (choose(boards), random.dirichlet([1, 1, 1], len(boards))))
    return match.outcomes().recorded


def forfeited(ending):
    def give_no_move(boards):
        reward = boards.forfeit(0, ending)
        return Segment(np.array([[STRAIGHT]]), boards.games["food"][:, None], None, np.array([reward]))

    match = RolloutBatch(OTHER_RULES, [ending], record=1)
    for _ in range(11):
        match.advance(lambda boards: (teacher_for("tree", 4).best_moves(boards), None))
    match.play_on(give_no_move)
    return match.outcomes().recorded[0]


def unfinished():
    """It starts with a long snake, and breaks off at a meal, before the next food is known."""
    (win,) = play(OTHER_RULES, teacher_for("tree", 4).best_moves, seeds=[0])
    first, *rest = [step for step in record(win, OCCASION, 1)["steps"] if 6 <= len(step["snake"]) < 12]
    referee = Referee(OTHER_RULES, first["snake"], first["food"], first["dir"])
    for step in (first, *rest):
        if referee.awaits_food:
            referee.serve(step["food"])
        referee.move(ACTIONS.index(step["action"]))
    return referee.played(win.seed)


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
    yield from map(forfeited, FORFEITS)
    yield unfinished()


def write_games():
    games = [game for game in candidates() if game.steps > 10]
    for ending in END_REASONS.values():
        game = next(game for game in games if game.end_reason == ending)
        (FOLDER / f"{ending}.json").write_bytes(orjson.dumps(record(game, OCCASION, 1)) + b"\n")


if __name__ == "__main__":
    write_games()
