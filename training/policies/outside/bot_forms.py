"""The forms of a Python bot: `move` for one game, `act` for a batch, or a class with either."""

import inspect
import random
import time
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from types import ModuleType
from typing import Any

import numpy as np

from training.policies.outside.answers import MOVES, Fault, action_of, bad_move, raised, too_slow

Act = Callable[[list[dict[str, Any]]], Any]
USUAL_NAMES = ("act", "move", "Bot")


def bot_in(module: ModuleType, attribute: str) -> tuple[Any, str] | Fault:
    """The bot and its name. With no `attribute`, a helper such as `move(cell, step)` is passed over."""
    names = [name for name in USUAL_NAMES if hasattr(module, name)]
    if not (attribute or names):
        return Fault("raised", "It has no 'act', 'move' or 'Bot'.")
    name = attribute or max(names, key=lambda usual: _may_be_a_bot(getattr(module, usual)))
    try:
        return attrgetter(name)(module), name.rpartition(".")[2]
    except AttributeError:
        return Fault("raised", f"It has no {name!r}.")


def _may_be_a_bot(found: Any) -> bool:
    with suppress(TypeError, ValueError):
        return hasattr(found, "act") or hasattr(found, "move") or bool(inspect.signature(found).bind({}))
    return False


def plays_one_game(bot: Any, name: str) -> bool:
    """A function does if it is called `move`, or if it is not called `act` and its parameter is `state`."""
    if hasattr(bot, "act") or hasattr(bot, "move"):
        return not hasattr(bot, "act")
    if name in ("act", "move"):
        return name == "move" and callable(bot)
    with suppress(TypeError, ValueError):
        return list(inspect.signature(bot).parameters)[:1] == ["state"]
    return False


def act_of(bot: Any) -> Act:
    return _function_of(bot, "act")


def move_of(bot: Any) -> Callable[[dict[str, Any]], Any]:
    return _function_of(bot, "move")


def _function_of(bot: Any, method: str) -> Callable[..., Any]:
    bot = bot() if inspect.isclass(bot) else bot
    function = getattr(bot, method, bot)
    if not callable(function):
        raise TypeError(f"a bot is a function or has `move` or `act`, and this is a {type(bot).__name__}")
    return function


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def ask(act: Act, states: list[dict[str, Any]], seed: int, seconds: float) -> list[int] | Fault:
    seed_generators(seed)
    began, headings = time.monotonic(), [state["dir"] for state in states]
    try:
        answer = act(states)
    except (Exception, SystemExit) as error:
        return raised(error)
    if time.monotonic() - began > seconds:
        return too_slow(seconds)
    if isinstance(answer, str):
        return bad_move(answer, "a list. A function for one game is called `move`, or takes `state`")
    with suppress(TypeError, ValueError):
        actions = [action_of(*pair) for pair in zip(answer, headings, strict=True)]
        moves = [action for action in actions if isinstance(action, int)]
        if len(moves) == len(headings) and not isinstance(answer, dict):
            return moves
    return bad_move(answer, f"a list of {len(headings)} of {MOVES}")
