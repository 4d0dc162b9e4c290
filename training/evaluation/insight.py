"""What a policy and a teacher make of each position of a game."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.teachers.base import Teacher
from rollouts.game.terms import ACTIONS, MAX_STEPS, WAIT, PlayedGame
from rollouts.patterns import meal_times
from training.monitoring import Monitor, check_in
from training.policies.policy import Policy
from training.scores import Insight, Meal

POSITIONS_AT_ONCE = 256


def look_into(
    game: PlayedGame, steps: range, policy: Policy | None, teacher: Teacher, monitor: Monitor
) -> Insight:
    boards = Boards.during(game, steps)
    shares, attention = list[np.ndarray](), list[str]()
    for first in range(0, len(boards) if policy else 0, POSITIONS_AT_ONCE):
        check_in(monitor, "evaluating", first, len(boards))
        part = boards.take(np.arange(first, min(first + POSITIONS_AT_ONCE, len(boards))))
        assert policy is not None
        if policy.has_attention:
            probabilities, maps = policy.attend(part)
            shares.append(probabilities)
            attention += map(_as_digits, maps)
        else:
            moves, own = policy.decide(part)
            shares.append(np.eye(len(ACTIONS))[moves] if own is None else own)
    return Insight(
        offset=steps.start,
        probabilities=np.concatenate(shares).round(4).tolist() if shares else None,
        attention=attention or None,
        teacher_moves="".join(ACTIONS[move] for move in teacher.best_moves(boards)),
        safe_moves=["".join(np.array(ACTIONS)[safe]) for safe in teacher.safe_moves(boards)],
        meals=_meals(game, teacher, monitor),
    )


def _as_digits(attention: NDArray[np.float32]) -> str:
    """A digit for each cell, row by row, with 9 where there is most."""
    return (np.rint(9 * attention / attention.max()) + ord("0")).astype(np.uint8).tobytes().decode()


def _meals(game: PlayedGame, teacher: Teacher, monitor: Monitor) -> list[Meal]:
    """The teacher sets out for each food from where the game was when that appeared."""
    eaten = np.array(meal_times(game), np.int64)
    starts = np.array([0, *eaten[eaten < game.steps]])
    boards = Boards.during(
        replace(game, rules=game.rules._replace(max_steps=MAX_STEPS, starving=True)), starts
    )
    boards.games["hunger"] = 0
    before = boards.games["length"].copy()
    while (going := ~boards.finished & (boards.games["length"] == before)).any():
        check_in(monitor, "evaluating", int((~going).sum()), len(going))
        moves = np.full(len(boards), WAIT)
        moves[going] = teacher.best_moves(boards.take(np.flatnonzero(going)))
        boards.step(moves)
    routes = np.where(boards.games["length"] > before, boards.games["steps"] - starts, 0).tolist()
    spans = zip(starts.tolist(), [*starts[1:].tolist(), game.steps], routes, strict=True)
    return [
        Meal(step=it, steps=end - it, eaten=end in eaten, teacher_steps=route or None)
        for it, end, route in spans
    ]
