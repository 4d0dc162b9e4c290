"""What outside agents share: one that gives no move loses that game, and the others go on."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Segment
from rollouts.game.terms import ACTIONS, END_REASONS, STRAIGHT, WAIT, EndReason
from rollouts.game.views.base import Observations, View
from stages.errors import BadParameter
from training.monitoring import check_not_cancelled
from training.policies.outside.user_code import describe
from training.policies.policy import Policy

ENDINGS = {reason: ending for ending, reason in END_REASONS.items()}


class OutsidePolicy(Policy):
    own_seconds: float | None = None  # all that a bot has spent on its moves. A model is not timed here
    plays_in_one_process = False  # of its own, so that others can play beside it

    def __init__(self, name: str) -> None:
        self.name = name
        self.faults: dict[str, str] = {}

    @abstractmethod
    def attempt(self, boards: Boards) -> Decision:
        """As `decide`, but a game's move may be what `forfeit` returns."""

    def forfeit(self, reason: EndReason, cause: str) -> int:
        self.faults.setdefault(reason, cause)
        self._last_cause = cause
        return -ENDINGS[reason]

    def decide(self, boards: Boards) -> Decision:
        moves, shares = self.attempt(boards)
        if (moves < 0).any():
            raise self.gave_no_move(self._last_cause)
        return moves, shares

    def gave_no_move(self, cause: str) -> BadParameter:
        return BadParameter("bot_failed", f"{self.name} gave no move. {cause}")

    def player(self) -> Callable[[Boards], Segment]:
        return self._play

    def _play(self, boards: Boards) -> Segment:
        moves, shares = self.attempt(boards)
        rewards = boards.step(np.where(moves < 0, WAIT, moves))
        for index in np.flatnonzero(moves < 0):
            rewards[index] = boards.forfeit(int(index), -int(moves[index]))
        shown = np.where(moves < 0, STRAIGHT, moves)[:, None]
        return Segment(
            shown, boards.games["food"][:, None], None if shares is None else shares[:, None], rewards
        )


class ModelPolicy(OutsidePolicy):
    """A model that takes one of our views."""

    view: View
    only_size: int | None  # a `grid` model may be built for one board
    at_once = 256

    @abstractmethod
    def infer(self, observations: Observations, boards: Boards) -> Decision: ...

    def check_plays_on(self, size: int) -> None:
        if (own := self.only_size) not in (None, size):
            message = f"{self.name} was made for {own}×{own}, and cannot play on {size}×{size}."
            raise BadParameter("sizes_differ", message)

    def attempt(self, boards: Boards) -> Decision:
        parts = [
            boards.take(it) for it in np.array_split(np.arange(len(boards)), -(-len(boards) // self.at_once))
        ]
        moves, shares = zip(*(self._infer_or_explain(part) for part in parts), strict=True)
        chosen, probabilities = np.concatenate(moves), None if shares[0] is None else np.concatenate(shares)
        is_sound = np.isin(chosen, range(len(ACTIONS)))
        if probabilities is not None:
            is_sound &= np.isfinite(probabilities).all(axis=1)
        if not is_sound.all():
            lost = self.forfeit("bad_move", "Its action is not 0, 1 or 2, or its logits are not finite.")
            chosen = np.where(is_sound, chosen, lost)
        return chosen.astype(np.int64), probabilities

    def _infer_or_explain(self, boards: Boards) -> Decision:
        check_not_cancelled()
        observations = self.view.observe(boards)
        try:
            return self.infer(observations, boards)
        except (Exception, SystemExit) as error:
            message = f"{self.name} fails on observations shaped {observations.shape}: {describe(error)}"
            raise BadParameter("bad_policy", message) from error
