"""Why was this recorded game of Snake lost, and how would it have gone otherwise?"""

from dataclasses import dataclass

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, Match
from rollouts.game.terms import PlayedGame, Rules
from rollouts.game.views.ahead import AHEAD
from training.evolve.attribution import Attribution, attribute, decisive_step, ranked_steps
from training.evolve.counterfactuals import Simulator, Trial
from training.evolve.curiosity import Curiosity
from training.evolve.playing import Arena
from training.evolve.search import Trials, search_games
from training.evolve.settings import LoopSettings
from training.evolve.subjects import snake_player
from training.evolve.trajectories import Notes, Trajectory
from training.evolve.worlds.base import Ints
from training.evolve.worlds.snake import SnakeWorld
from training.learners.contracts import Monitor, Unwatched
from training.learners.progress import check_in
from training.policies.policy import Policy

STEPS_AT_ONCE = 1024
OTHER_FOODS = 2  # the continuations on other foods that are played out, should the game's own not save it


@dataclass(frozen=True)
class Explanation:
    attributions: list[Attribution]  # of every step tried, the most harmful first
    decisive: Attribution | None
    trial: Trial | None  # the decisive step's


class Explainer:
    """Explains games played under `rules`, by letting `policy` play on from their positions."""

    def __init__(self, policy: Policy, rules: Rules, monitor: Monitor | None = None) -> None:
        self._policy, self._monitor = policy, monitor or Unwatched()
        self._world = SnakeWorld(rules, AHEAD, cap_saves=True)  # the policy draws its own view
        self._arena = Arena(self._world, snake_player(policy), Curiosity(3), self._monitor)
        self.settings = LoopSettings()

    def explain(self, seed: int, actions: Ints) -> Explanation:
        game = self._trajectory(seed, actions)
        check_in(self._monitor, "evaluating", 1, 4)
        simulator = Simulator(
            self._arena, self.settings, self._world.effort.horizon, np.random.default_rng(seed)
        )
        tried: Trials = search_games(simulator, [game])[0]
        found = {step: attribute(self._world, game, step, tried[step]) for step in ranked_steps(game, tried)}
        step = decisive_step(game, tried)
        if step is None:
            return Explanation(list(found.values()), None, None)
        return Explanation(list(found.values()), found[step], tried[step])

    def _trajectory(self, seed: int, actions: Ints) -> Trajectory:
        start, notes = self._world.start(np.array([seed])), []
        for first in range(0, len(actions), STEPS_AT_ONCE):
            check_in(self._monitor, "evaluating", first, 4 * len(actions))
            steps = np.arange(first, min(first + STEPS_AT_ONCE, len(actions)))
            positions = start.along(actions, steps)
            notes.append(Notes.of(positions, self._arena.player(positions), actions[steps], 0.0))
        return Trajectory(str(seed), start, Notes.joined(notes), succeeded=False)

    def alternative(
        self, seed: int, actions: Ints, found: Attribution, trial: Trial
    ) -> tuple[PlayedGame, bool]:
        """The whole game with the other move, and whether it draws its foods on from the game's own seed."""
        opening = np.append(actions[: found.step], found.alternative)
        own = self._play_on(seed, opening, None)
        if own.end_reason in ("win", "step_cap") or own.steps > len(actions) + self._world.effort.horizon:
            return own, True
        saving = trial.seeds[trial.successes[found.alternative] > 0][:OTHER_FOODS]
        games = [own, *(self._play_on(seed, opening, int(other)) for other in saving)]
        best = max(games, key=lambda game: game.length)
        return best, best is own

    def _play_on(self, seed: int, opening: Ints, other_foods: int | None) -> PlayedGame:
        match = Match(self._world.rules, [seed], record=1)

        def decide(boards: Boards) -> Decision:
            if other_foods is not None and match.steps == len(opening) - 1:
                boards.reseed(other_foods)
            moves = opening[match.steps : match.steps + 1]
            return moves if len(moves) else self._policy.decide(boards)[0], None

        while not match.over:
            done, total = match.progress()
            check_in(self._monitor, "evaluating", total + done, 2 * total)
            match.advance(decide)
        return match.outcomes().recorded[0]
