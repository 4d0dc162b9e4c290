"""A player of Snake, whether a network, a teacher or an outside agent."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pkgutil import resolve_name
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment, one_step
from rollouts.game.positions import boards_from_states
from rollouts.game.teachers.base import one_hot
from rollouts.game.terms import ACTIONS, Rewards, Rules, auto_step_cap
from rollouts.states import State, size_of
from stages.errors import BadParameter
from training.registry import BOTS, teacher_for

PATIENT_MOVE_SECONDS = 60


class Policy(ABC):
    size: int | None = None  # the board it was trained on; most can play on any
    rewards: Rewards = Rewards()  # those it was trained with; the grid's hunger plane depends on them
    move_seconds: float = PATIENT_MOVE_SECONDS  # what a Python bot may take. A contest allows less
    assisted = False  # whether a mask chooses among its moves, or skills make them
    has_attention = False
    faults: Mapping[str, str] = MappingProxyType({})  # for each cause of a forfeit, its first case
    # Of the demonstrations that it or an ancestor learned from. No score uses those games.
    learned_seeds: frozenset[int] = frozenset()

    @abstractmethod
    def decide(self, boards: Boards) -> Decision:
        """The move in each game, with no search or fallback of ours."""

    def player(self) -> Callable[[Boards], Segment]:
        """What plays a match by this policy as it is now."""
        return partial(one_step, self.decide)

    def check_plays_on(self, size: int) -> None:
        """Most play on any board."""
        return

    def close(self) -> None:
        """End any process that it has started. It may still be used."""
        return

    def whole_game_rules(self, size: int) -> Rules:
        self.check_plays_on(size)
        return Rules(size, auto_step_cap(size), starving=True, rewards=self.rewards)

    def act(self, states: Sequence[State]) -> list[str]:
        """One of "L", "S" and "R" for each state. The states may be of different sizes."""
        return [ACTIONS[move] for move in self._decide_each(states)[0]]

    def probabilities(self, states: Sequence[State]) -> NDArray[np.float32]:
        """(states, 3), for "L", "S" and "R". A policy that only chooses gives its move all of it."""
        return self._decide_each(states)[1]

    def values(self, states: Sequence[State]) -> NDArray[np.float32]:
        """(states,): the discounted reward that its critic expects, of the kind that it was trained on."""
        values = np.zeros(len(states), np.float32)
        for of_size, boards in self._boards_by_size(states):
            values[of_size] = self.estimate(boards)
        return values

    def attention(self, states: Sequence[State]) -> NDArray[np.float32]:
        """(states, N, N), by row and column: where a ViT looks. Each state's shares add up to 1."""
        groups = [boards for _, boards in self._boards_by_size(states)]
        if len(groups) != 1:
            raise BadParameter("bad_state", "attention takes one or more states of one size.")
        return self.attend(groups[0])[1]

    def estimate(self, boards: Boards) -> NDArray[np.float32]:
        raise BadParameter("no_values", "Only a network that Snake Lab trained gives values.")

    def attend(self, boards: Boards) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The probabilities, and the attention that led to them."""
        raise BadParameter("no_attention", "Only a ViT has attention, and this policy is not one.")

    def _decide_each(self, states: Sequence[State]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        moves, shares = np.zeros(len(states), np.int64), np.zeros((len(states), len(ACTIONS)), np.float32)
        for of_size, boards in self._boards_by_size(states):
            moves[of_size], own = self.decide(boards)
            shares[of_size] = one_hot(moves[of_size]) if own is None else own
        return moves, shares

    def _boards_by_size(self, states: Sequence[State]) -> Iterator[tuple[list[int], Boards]]:
        """For each size, the indexes of its states, and their boards."""
        if isinstance(states, Mapping):
            raise BadParameter("bad_state", "A policy takes a list of states, not a single one.")
        sizes = np.array([size_of(state) for state in states])
        for size in np.unique(sizes).tolist():
            of_size = np.flatnonzero(sizes == size).tolist()
            rules = self.whole_game_rules(size)
            yield of_size, boards_from_states(rules, [states[index] for index in of_size])


class TeacherPolicy(Policy):
    def __init__(self, name: str) -> None:
        self.name = name

    def decide(self, boards: Boards) -> Decision:
        return teacher_for(self.name, boards.size).best_moves(boards), None


class BaselinePolicy(Policy):
    def __init__(self, name: str) -> None:
        self._decide = resolve_name(BOTS[name])

    def decide(self, boards: Boards) -> Decision:
        return self._decide(boards)
