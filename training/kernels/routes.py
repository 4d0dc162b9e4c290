"""How far a teacher expects to go for this food, and for the next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, Games, moves_until_free
from rollouts.game.teachers.base import Teacher
from training.kernels.cores import for_spans

# A cell this many board sides away is in a hole, or behind the body.
FAR_SIDES = 4


class Outlook(NamedTuple):
    """Each is (games,), and 0 on a full board."""

    to_food: NDArray[np.float32]
    to_any_cell: NDArray[np.float32]  # the mean over the free cells
    far_share: NDArray[np.float32]  # of the free cells


@compiled
def survey_all(games: Games, entered_at: Cells, size: int, distances: Cells, outlook: Outlook) -> None:
    for index in range(len(games)):
        game: Game = games[index]
        if game.food == NOWHERE:
            continue
        total = far = 0
        for cell in range(size * size):
            moves = distances[index, cell] * (moves_until_free(game, entered_at[index], cell) <= 0)
            total += moves
            far += moves > FAR_SIDES * size
        outlook.to_food[index] = distances[index, game.food]
        outlook.to_any_cell[index] = total / (size * size - game.length)
        outlook.far_share[index] = far / (size * size - game.length)


def survey(boards: Boards, teacher: Teacher) -> Outlook:
    outlook = Outlook(*np.zeros((len(Outlook._fields), len(boards)), np.float32))

    def survey_span(span: slice) -> None:
        part, found = boards.part(span), Outlook(*(column[span] for column in outlook))
        survey_all(part.games, part.entered_at, part.size, teacher.distances(part), found)

    for_spans(survey_span, len(boards))
    return outlook
