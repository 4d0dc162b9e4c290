"""What a network sees of a game state. It needs neither torch nor Django."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from rollouts.fields import Positions
from rollouts.game.env import rules_from, view_named
from rollouts.game.positions import boards_from_states
from rollouts.game.terms import Rewards
from rollouts.game.views.base import Observations
from rollouts.states import State, size_of
from stages.errors import BadParameter

GRACE_STEPS = Rewards().hunger_grace_steps


def observe(
    states: Sequence[State],
    view: str | Callable[[Positions], ArrayLike],
    hunger_grace_steps: int | str = GRACE_STEPS,
) -> Observations:
    """The input of an exported policy, whose metadata gives the last two arguments. All on one board size.

    A plug-in's view is given as its function.
    """
    if isinstance(states, Mapping) or not states:
        raise BadParameter("bad_state", "observe takes a list of at least one state.")
    if not str(hunger_grace_steps).isdecimal():
        raise BadParameter("bad_setting", f"hunger_grace_steps is a count, not {hunger_grace_steps!r}.")
    rules = rules_from(size_of(states[0]), None, True, {"hunger_grace_steps": int(hunger_grace_steps)})
    boards = boards_from_states(rules, states)
    return (
        np.asarray(view(Positions(boards)), np.float32)
        if callable(view)
        else view_named(view).observe(boards)
    )
