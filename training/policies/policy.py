"""A player of Snake, whether a network or a teacher."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment, one_step
from rollouts.game.positions import State, boards_from_states, size_of
from rollouts.game.terms import ACTIONS, Rewards, Rules, auto_step_cap
from stages.errors import BadParameter
from training.registry import teacher_for


class Policy(ABC):
    size: int | None = None  # the board it was trained on; it can play on any
    rewards: Rewards = Rewards()  # those it was trained with; the grid's hunger plane depends on them

    @abstractmethod
    def decide(self, boards: Boards) -> Decision:
        """The move in each game, with no mask, search or fallback."""

    def player(self) -> Callable[[Boards], Segment]:
        """What plays a match by this policy as it is now."""
        return partial(one_step, self.decide)

    def whole_game_rules(self, size: int) -> Rules:
        return Rules(size, auto_step_cap(size), starving=True, rewards=self.rewards)

    def act(self, states: Sequence[State]) -> list[str]:
        """One of "L", "S" and "R" for each state. The states may be of different sizes."""
        if isinstance(states, Mapping):
            raise BadParameter("bad_state", "act takes a list of states, not a single one.")
        sizes = [size_of(state) for state in states]
        moves: dict[int, int] = {}
        for size in set(sizes):
            of_size = [index for index, own in enumerate(sizes) if own == size]
            boards = boards_from_states(self.whole_game_rules(size), [states[index] for index in of_size])
            moves.update(zip(of_size, self.decide(boards)[0], strict=True))
        return [ACTIONS[moves[index]] for index in range(len(states))]


class TeacherPolicy(Policy):
    def __init__(self, name: str) -> None:
        self.name = name

    def decide(self, boards: Boards) -> Decision:
        return teacher_for(self.name, boards.size).best_moves(boards), None
