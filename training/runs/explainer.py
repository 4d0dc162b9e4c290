"""Why a game of Snake was lost: a policy plays on from its positions, after each move that was open to it."""

from dataclasses import dataclass, replace

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, RolloutBatch
from rollouts.game.terms import BACK, PLAYED_MOVES, PlayedGame
from rollouts.game.views.ahead import AHEAD
from training.algorithms.rl_loop.agents import snake_player
from training.algorithms.rl_loop.attribution import Attribution, attribute, decisive_step, ranked_steps
from training.algorithms.rl_loop.counterfactuals import Simulator, Trial, search_games
from training.algorithms.rl_loop.envs.base import Flags, Floats, Ints, Positions
from training.algorithms.rl_loop.envs.snake import SnakeEnvironment, SnakePositions
from training.algorithms.rl_loop.playing import (
    Curiosity,
    Notes,
    Results,
    Runner,
    Selector,
    Trajectory,
    Turn,
    bare,
)
from training.monitoring import Monitor, Unwatched, check_in
from training.policies.outside.bots import Bot
from training.policies.outside.game_bots import Game, GameBot
from training.policies.outside.memory import Memory
from training.policies.policy import Policy
from training.settings.rl_loop import LoopSettings

STEPS_AT_ONCE = 1024
OTHER_FOODS = 2  # the continuations on other foods that are played out, should the game's own not save it


@dataclass(frozen=True)
class Explanation:
    attributions: list[Attribution]  # of every step tried, the most harmful first
    decisive: Attribution | None
    trial: Trial | None  # the decisive step's


class _WithBack(SnakePositions):
    """A bot has a fourth move, into its neck, which is never safe."""

    def allowed(self) -> Flags:
        return np.pad(super().allowed(), [(0, 0), (0, 1)])


class _Snake(SnakeEnvironment):
    action_names = (*SnakeEnvironment.action_names, "back")  # type: ignore[assignment]


@dataclass(kw_only=True)
class _Recalling(Runner):
    """A bot with a memory plays each continuation by itself, and its moves are then scored as any others."""

    memory: Memory

    def play(
        self, live: Positions, select: Selector = bare, limit: float | None = None, noted: object = None
    ) -> Results:
        assert isinstance(live, SnakePositions) and limit is not None
        first = select(Turn(live, self.player(live), np.arange(len(live)), 0))
        games = self.memory.play_on(
            live.boards, first, lambda game: len(game.actions) >= limit and game.record["hunger"] == 0
        )
        moves = [_as_moves(game) for game in games]
        return super().play(live, lambda turn: np.array([moves[row][turn.step] for row in turn.rows]), limit)


def _as_moves(game: Game) -> list[int]:
    """A forfeit costs what a collision does."""
    return [*game.actions[:-1], BACK] if game.fault else game.actions


class Explainer:
    def __init__(
        self, policy: Policy, game: PlayedGame, start: Boards | None = None, monitor: Monitor | None = None
    ) -> None:
        """`start` is the board before the first move, if that does not follow from the game's seed."""
        self._game, self._actions, self._monitor = game, game.actions.astype(np.int64), monitor or Unwatched()
        self._start = _WithBack(start or Boards.new(game.rules, [game.seed]), AHEAD, cap_saves=True)
        self._environment = _Snake(game.rules, AHEAD, cap_saves=True)  # the policy draws its own view
        parts = self._environment, self._shares, Curiosity(len(PLAYED_MOVES)), self._monitor
        self._policy, self._runner = policy, Runner(*parts)
        if isinstance(policy, GameBot):
            self._policy = Memory(policy, game, self._start.boards, game.steps)
            self._runner = _Recalling(*parts, memory=self._policy)
        self.settings = LoopSettings()

    def _moves(self, boards: Boards) -> Ints:
        return self._policy.moves(boards) if isinstance(self._policy, Bot) else self._policy.decide(boards)[0]

    def _shares(self, positions: Positions) -> Floats:
        assert isinstance(positions, SnakePositions)
        if not isinstance(self._policy, Bot):
            return np.pad(snake_player(self._policy)(positions), [(0, 0), (0, 1)])
        distinct = positions.distinct()
        moves = self._moves(positions.boards.take(np.flatnonzero(distinct)))
        return np.eye(len(PLAYED_MOVES))[moves[distinct.cumsum() - 1]]

    def explain(self) -> Explanation:
        game, random = self._trajectory(), np.random.default_rng(self._game.seed)
        check_in(self._monitor, "evaluating", 1, 4)
        simulator = Simulator(self._runner, self.settings, self._environment.effort.horizon, random)
        tried = search_games(simulator, [game])[0]
        found = {
            step: attribute(self._environment, game, step, tried[step]) for step in ranked_steps(game, tried)
        }
        step = decisive_step(game, tried)
        if step is None:
            return Explanation(list(found.values()), None, None)
        return Explanation(list(found.values()), found[step], tried[step])

    def _trajectory(self) -> Trajectory:
        actions, notes = self._actions, []
        for first in range(0, len(actions), STEPS_AT_ONCE):
            check_in(self._monitor, "evaluating", first, 4 * len(actions))
            steps = np.arange(first, min(first + STEPS_AT_ONCE, len(actions)))
            positions = self._start.along(actions, steps)
            notes.append(Notes.of(positions, self._shares(positions), actions[steps], 0.0))
        return Trajectory(str(self._game.seed), self._start, Notes.joined(notes), succeeded=False)

    def alternative(self, found: Attribution, trial: Trial) -> tuple[PlayedGame, bool]:
        """The whole game with the other move, and whether it draws its foods on from the game's own seed."""
        own = self._with_other_move(found, None)
        outlasts = own.steps > self._game.steps + self._environment.effort.horizon
        if own.end_reason in ("win", "step_cap") or outlasts:
            return own, True
        saving = trial.seeds[trial.successes[found.alternative] > 0][:OTHER_FOODS]
        games = [own, *(self._with_other_move(found, int(other)) for other in saving)]
        best = max(games, key=lambda game: game.length)
        return best, best is own

    def _with_other_move(self, found: Attribution, other_foods: int | None) -> PlayedGame:
        before = self._actions[: found.step]
        if not isinstance(self._policy, Memory):
            return self._played(np.append(before, found.alternative), found.step, other_foods)
        boards = self._start.along(self._actions, np.array([found.step])).boards
        if other_foods is not None:
            boards.reseed(other_foods)
        [rest] = self._policy.play_on(boards, np.array([found.alternative]), lambda game: False)
        played = self._played(np.append(before, _as_moves(rest)), found.step, other_foods)
        actions = np.append(before, rest.actions).astype(np.uint8)
        return replace(played, actions=actions, end_reason=rest.fault.ending) if rest.fault else played

    def _played(self, opening: Ints, parting: int, other_foods: int | None) -> PlayedGame:
        """The policy plays on after the `opening`. Any `other_foods` come from the step of `parting` on."""
        start = self._start.boards
        batch = RolloutBatch(start.rules, start.games["random"].tolist(), record=1, start=start.copy())

        def decide(boards: Boards) -> Decision:
            if other_foods is not None and batch.steps == parting:
                boards.reseed(other_foods)
            moves = opening[batch.steps : batch.steps + 1]
            return moves if len(moves) else self._moves(boards), None

        while not batch.over:
            done, total = batch.progress()
            check_in(self._monitor, "evaluating", total + done, 2 * total)
            batch.advance(decide)
        return replace(batch.outcomes().recorded[0], seed=self._game.seed)
