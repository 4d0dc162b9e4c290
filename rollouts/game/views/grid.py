"""The whole board as 11 planes, indexed [channel, y, x]."""

from rollouts.game.boards import Boards
from rollouts.game.compiled import compiled
from rollouts.game.state import NOWHERE, Cells, Game, Games, moves_until_free
from rollouts.game.terms import Rules
from rollouts.game.views.base import Observations, View

HEAD, FOOD, OCCUPIED, BODY_ORDER, FIRST_DIRECTION = range(5)
TIME_LEFT, HUNGER, COVERAGE = range(8, 11)
CHANNELS = 11


@compiled
def encode_planes(game: Game, entered_at: Cells, rules: Rules, planes: Observations) -> None:
    planes[:] = 0.0
    planes[HEAD, game.head] = 1.0
    if game.food != NOWHERE:
        planes[FOOD, game.food] = 1.0
    for cell in range(len(entered_at)):
        from_tail = max(moves_until_free(game, entered_at, cell), 0)
        planes[OCCUPIED, cell] = from_tail > 0
        planes[BODY_ORDER, cell] = from_tail / game.length
    planes[FIRST_DIRECTION + game.direction] = 1.0
    planes[TIME_LEFT] = max(rules.max_steps - game.steps, 0) / rules.max_steps
    planes[HUNGER] = min(max(game.hunger - rules.rewards.hunger_grace_steps, 0) / rules.max_steps, 1.0)
    planes[COVERAGE] = game.length / len(entered_at)


@compiled
def encode_all(games: Games, entered_at: Cells, rules: Rules, planes: Observations) -> None:
    for index in range(len(games)):
        encode_planes(games[index], entered_at[index], rules, planes[index])


def _encode(boards: Boards, observations: Observations) -> None:
    flat_planes = observations.reshape(len(boards), CHANNELS, boards.size**2)
    encode_all(boards.games, boards.entered_at, boards.rules, flat_planes)


GRID = View(
    shape=lambda size: (CHANNELS, size, size), bounds=(0.0, 1.0), encode=_encode, home=f"{__name__}:GRID"
)
