"""Replays a game from anywhere by the rules, with its own foods. Plain Python, for the web process."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from rollouts.game import terms
from rollouts.game.terms import ACTIONS, DIRECTIONS, PLAYED_MOVES, PLAYING, STEP_X, STEP_Y, PlayedGame, Rules
from rollouts.recording import CONVENTIONS, FULL_STEPS_LIMIT, traced
from rollouts.replay import contradiction
from rollouts.states import Point, read_point, read_state
from stages.errors import BadParameter
from stages.storage.records import FORMAT_VERSION, is_newer
from stages.terms import tidy

FORFEITED = [terms.END_REASONS[ending] for ending in terms.FORFEITS]


class Referee:
    """One game, a step at a time."""

    def __init__(self, rules: Rules, snake: object, food: object, heading: object) -> None:
        start = read_state({"size": rules.size, "snake": snake, "food": food, "dir": heading})
        self.rules, self._start = rules, start
        self.body, self._taken, self.direction = deque(start.snake), set(start.snake), start.direction
        self.foods: list[Point] = [start.food]
        self.awaits_food = False
        self.actions: list[int] = []
        self.ending, self._hunger, self._reward = PLAYING, 0, 0.0

    def serve(self, food: object) -> None:
        if (cell := read_point(food, self.rules.size, "the food")) in self._taken:
            raise _impossible(f"the food appears on the snake, at {list(cell)}")
        self.foods.append(cell)
        self.awaits_food = False

    def move(self, action: int) -> None:
        if self.ending != PLAYING:
            raise _impossible(f"the game has already ended, by `{terms.END_REASONS[self.ending]}`")
        if self.awaits_food:
            raise _impossible("the next food is missing")
        direction, (x, y), food = (self.direction + action - terms.STRAIGHT) % 4, self.body[0], self.foods[-1]
        target, closer = (x + STEP_X[direction], y + STEP_Y[direction]), 0
        self.actions.append(action)
        self._hunger += 1
        if not all(0 <= part < self.rules.size for part in target):
            self.ending = terms.WALL
        elif action == terms.BACK or (target in self._taken and target != self.body[-1]):
            self.ending = terms.BODY
        else:
            closer = abs(x - food[0]) + abs(y - food[1]) - abs(target[0] - food[0]) - abs(target[1] - food[1])
            self._advance(target, direction)
        self._reward += terms.step_reward(
            self.rules, self.ending, self._hunger == 0, closer, self._hunger, len(self.body)
        )

    def _advance(self, target: Point, direction: int) -> None:
        if target == self.foods[-1]:
            self._hunger, self.awaits_food = 0, True
        else:
            self._taken.remove(self.body.pop())
        self.body.appendleft(target)
        self._taken.add(target)
        self.direction, cells = direction, self.rules.size**2
        if len(self.body) == cells:
            self.ending, self.awaits_food = terms.WIN, False
        elif self.rules.starving and self._hunger >= terms.STARVING_LAPS * cells:
            self.ending = terms.STARVED
        elif len(self.actions) >= self.rules.max_steps:
            self.ending = terms.STEP_CAP

    def played(self, seed: int) -> PlayedGame:
        return PlayedGame(
            rules=self.rules,
            seed=seed,
            start=np.array(self._start.snake, np.int32),
            start_direction=self._start.direction,
            actions=np.array(self.actions, np.uint8),
            foods=np.array(self.foods, np.int32),
            probabilities=None,
            end_reason=terms.END_REASONS[self.ending or terms.UNFINISHED],
            length=len(self.body),
            reward_total=self._reward,
        )


def replay(document: object, source: str) -> PlayedGame:
    """A game with a `trace`, or with only `meta.size` and `steps`. `source` names it in a refusal."""
    with _refusing(source):
        if not isinstance(document, Mapping) or not isinstance(meta := document.get("meta"), Mapping):
            raise _impossible("it has no `meta`, so it is not a rollout")
        trace, steps = document.get("trace"), document.get("steps")
        if not (isinstance(trace, Mapping) or (isinstance(steps, list) and steps)):
            raise _impossible("it has neither a `trace` nor `steps`")
        # The step at which an outside agent forfeited is no move of its own.
        is_forfeit = (
            isinstance(summary := document.get("summary"), Mapping) and summary.get("end_reason") in FORFEITED
        )
        moves = (trace["actions"] if trace else document["steps"])[: -1 if is_forfeit else None]
        rules = _rules(meta, len(moves))
    referee = _of_trace(rules, trace, moves, source) if trace else _of_steps(rules, meta, moves, source)
    seed = meta.get("seed")
    game = referee.played(seed if type(seed) is int and 0 <= seed < 2**53 else 0)
    if trace and isinstance(steps, list) and steps:
        _check_both_forms(game, steps[: game.steps] if is_forfeit else steps, source)
    return game


def _check_both_forms(game: PlayedGame, steps: Sequence[object], source: str) -> None:
    """Only a long game may have fewer `steps` than moves: the API gives it with its first few."""
    cause = contradiction(traced(game), steps)
    if cause is None and len(steps) < game.steps <= FULL_STEPS_LIMIT:
        cause = f"step {len(steps)}: `steps` have ended, but the `trace` goes on"
    if cause:
        raise _impossible(f"{source}, {cause}")


def _rules(meta: Mapping[str, Any], steps: int) -> Rules:
    if is_newer(meta.get("schema_version", FORMAT_VERSION)):
        raise _impossible("it was written by a newer release")
    for name, ours in CONVENTIONS.items():
        if meta.get(name, ours) != ours:
            raise _impossible(f"its `meta.{name}` is {meta[name]!r:.40}, and only {ours!r} is taken")
    size, cap = terms.check_size(meta["size"]), meta.get("max_steps")
    if type(cap) is not int or not 1 <= cap <= terms.MAX_STEPS:
        cap = max(terms.auto_step_cap(size), steps + 1)
    return Rules(size, cap, starving=meta.get("starving") is True)


def _of_trace(rules: Rules, trace: Mapping[str, Any], moves: Sequence[object], source: str) -> Referee:
    with _refusing(f"{source}, at the start"):
        foods = list(trace["foods"])
        referee = Referee(rules, trace["start"]["snake"], foods[0] if foods else None, trace["start"]["dir"])
    for step, letter in enumerate(moves):
        with _refusing(f"{source}, step {step}"):
            referee.move(_index(letter, ACTIONS, PLAYED_MOVES, "action"))
            if referee.awaits_food and len(referee.foods) < len(foods):
                referee.serve(foods[len(referee.foods)])
    return referee


def _of_steps(rules: Rules, meta: Mapping[str, Any], steps: Sequence[Any], source: str) -> Referee:
    def heading(step: Mapping[str, Any]) -> str:
        return DIRECTIONS[_index(step["dir"], meta.get("dir_order", DIRECTIONS), DIRECTIONS, "dir")]

    with _refusing(f"{source}, step 0"):
        referee = Referee(rules, steps[0]["snake"], steps[0]["food"], heading(steps[0]))
    for number, step in enumerate(steps):
        with _refusing(f"{source}, step {number}"):
            if referee.awaits_food:
                referee.serve(step["food"])
            stated = {"snake": step["snake"], "food": step["food"], "dir": heading(step)}
            ruled = [list(map(list, referee.body)), list(referee.foods[-1]), DIRECTIONS[referee.direction]]
            for (name, value), expected in zip(stated.items(), ruled, strict=True):
                if value != expected and referee.ending == PLAYING:
                    raise _impossible(
                        f"`{name}` is {value!s:.60}, but the moves before it give {expected!s:.60}"
                    )
            referee.move(_index(step["action"], meta.get("action_map", ACTIONS), PLAYED_MOVES, "action"))
            if referee.awaits_food and number == len(steps) - 1 and step.get("food_next"):
                referee.serve(step["food_next"])
    return referee


def _index(given: object, numbering: Sequence[str], letters: Sequence[str], name: str) -> int:
    """A letter, or its number in the file's own `numbering`."""
    letter = numbering[given] if type(given) is int and 0 <= given < len(numbering) else given
    if letter not in letters and (letter := tidy(str(letter)).upper()) not in letters:
        raise _impossible(f"`{name}` is {given!r:.40}, and not one of {', '.join(letters)}")
    return letters.index(str(letter))


def _impossible(cause: str) -> BadParameter:
    return BadParameter("impossible_game", f"{cause}.")


@contextmanager
def _refusing(where: str) -> Iterator[None]:
    try:
        yield
    except BadParameter as error:
        raise BadParameter("impossible_game", f"{where}: {error.message}") from None
    except KeyError as error:
        raise BadParameter("impossible_game", f"{where}: `{error.args[0]}` is missing.") from None
    except (TypeError, IndexError):
        raise BadParameter("impossible_game", f"{where}: a value is of the wrong kind.") from None
