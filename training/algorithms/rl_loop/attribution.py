"""What one move contributed to its game, and so why a recorded game of Snake was lost."""

from dataclasses import dataclass

import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.playing import Decision, RolloutBatch
from rollouts.game.terms import PlayedGame, Rules
from rollouts.game.views.ahead import AHEAD
from training.algorithms.rl_loop.agents import snake_player
from training.algorithms.rl_loop.counterfactuals import Simulator, Trial, Trials, can_be_saved, search_games
from training.algorithms.rl_loop.envs.base import Environment, Ints
from training.algorithms.rl_loop.envs.snake import SnakeEnvironment
from training.algorithms.rl_loop.playing import Curiosity, Notes, Runner, Trajectory
from training.monitoring import Monitor, Unwatched, check_in
from training.policies.policy import Policy
from training.settings.rl_loop import LoopSettings

STEPS_AT_ONCE = 1024
OTHER_FOODS = 2  # the continuations on other foods that are played out, should the game's own not save it


@dataclass(frozen=True)
class Attribution:
    action_id: str  # the trajectory's id and the step
    step: int  # from 0
    action: int
    alternative: int  # the best of the other actions
    contribution: float  # −1 to 1: below 0 if the alternative does better
    confidence: float  # 0 to 1
    cause: str  # a stable key for the reason
    reason: str
    features: dict[str, float]


def attribute(environment: Environment, game: Trajectory, step: int, trial: Trial) -> Attribution:
    action = int(game.actions[step])
    other = trial.best_other(action)
    contribution, confidence = float(trial.contributions(other)[action]), trial.confidences(other)[action]
    facts, other_facts = (environment.features(trial.position, one) for one in (action, other))
    cause, phrase = (
        environment.diagnose(facts, other_facts) if contribution < 0 else ("sound", "is the best move")
    )
    wins, samples = trial.successes.sum(axis=1), trial.successes.shape[1]
    if 0 < wins[action] >= wins[other] and cause in ("worse", "trap", "circling"):
        cause, phrase = "slower", "earns less"
    name, other_name = environment.action_names[action], environment.action_names[other]
    reason = (
        f"At step {step}, {name} {phrase}: {wins[action]:.0f} of {samples} continuations succeed, "
        f"against {wins[other]:.0f} after {other_name}."
    )
    measured = {
        "success_rate": wins[action] / samples,
        "alternative_success_rate": wins[other] / samples,
        "return": trial.values[action],
        "alternative_return": trial.values[other],
        "success_drop": trial.drop(action),
        "probability": trial.probabilities[action],
        "is_policy_move": action == trial.own_move,
        "steps_before_end": len(game) - 1 - step,
    }
    features = facts | {name: float(value) for name, value in measured.items()}
    return Attribution(
        f"{game.id}:{step}", step, action, other, contribution, float(confidence), cause, reason, features
    )


def ranked_steps(game: Trajectory, tried: Trials) -> list[int]:
    """The steps that were tried, the most harmful first.

    A move that lowered the chance of success did the harm. One that kept it could at worst have raised it,
    so those follow, by what the best other move would have gained. Of equals, the later comes first.
    """

    def harm(step: int) -> tuple[float, float, int]:
        trial, action = tried[step], int(game.actions[step])
        other = trial.best_other(action)
        missed = -trial.contributions(other)[action] * trial.confidences(other)[action]
        return max(trial.drop(action), 0.0), float(missed), step

    return sorted(tried, key=harm, reverse=True)


def decisive_step(game: Trajectory, tried: Trials) -> int | None:
    """The most harmful step at which another move would have saved the game, if there is one."""
    for step in ranked_steps(game, tried):
        trial, action = tried[step], int(game.actions[step])
        chance = trial.chances[trial.best_other(action)]
        if can_be_saved(trial) and chance > trial.chances[action]:
            return step
    return None


@dataclass(frozen=True)
class Explanation:
    attributions: list[Attribution]  # of every step tried, the most harmful first
    decisive: Attribution | None
    trial: Trial | None  # the decisive step's


class Explainer:
    """Explains games played under `rules`, by letting `policy` play on from their positions."""

    def __init__(self, policy: Policy, rules: Rules, monitor: Monitor | None = None) -> None:
        self._policy, self._monitor = policy, monitor or Unwatched()
        self._environment = SnakeEnvironment(rules, AHEAD, cap_saves=True)  # the policy draws its own view
        self._runner = Runner(self._environment, snake_player(policy), Curiosity(3), self._monitor)
        self.settings = LoopSettings()

    def explain(self, seed: int, actions: Ints) -> Explanation:
        game = self._trajectory(seed, actions)
        check_in(self._monitor, "evaluating", 1, 4)
        simulator = Simulator(
            self._runner, self.settings, self._environment.effort.horizon, np.random.default_rng(seed)
        )
        tried: Trials = search_games(simulator, [game])[0]
        found = {
            step: attribute(self._environment, game, step, tried[step]) for step in ranked_steps(game, tried)
        }
        step = decisive_step(game, tried)
        if step is None:
            return Explanation(list(found.values()), None, None)
        return Explanation(list(found.values()), found[step], tried[step])

    def _trajectory(self, seed: int, actions: Ints) -> Trajectory:
        start, notes = self._environment.start(np.array([seed])), []
        for first in range(0, len(actions), STEPS_AT_ONCE):
            check_in(self._monitor, "evaluating", first, 4 * len(actions))
            steps = np.arange(first, min(first + STEPS_AT_ONCE, len(actions)))
            positions = start.along(actions, steps)
            notes.append(Notes.of(positions, self._runner.player(positions), actions[steps], 0.0))
        return Trajectory(str(seed), start, Notes.joined(notes), succeeded=False)

    def alternative(
        self, seed: int, actions: Ints, found: Attribution, trial: Trial
    ) -> tuple[PlayedGame, bool]:
        """The whole game with the other move, and whether it draws its foods on from the game's own seed."""
        opening = np.append(actions[: found.step], found.alternative)
        own = self._play_on(seed, opening, None)
        outlasts = own.steps > len(actions) + self._environment.effort.horizon
        if own.end_reason in ("win", "step_cap") or outlasts:
            return own, True
        saving = trial.seeds[trial.successes[found.alternative] > 0][:OTHER_FOODS]
        games = [own, *(self._play_on(seed, opening, int(other)) for other in saving)]
        best = max(games, key=lambda game: game.length)
        return best, best is own

    def _play_on(self, seed: int, opening: Ints, other_foods: int | None) -> PlayedGame:
        batch = RolloutBatch(self._environment.rules, [seed], record=1)

        def decide(boards: Boards) -> Decision:
            if other_foods is not None and batch.steps == len(opening) - 1:
                boards.reseed(other_foods)
            moves = opening[batch.steps : batch.steps + 1]
            return moves if len(moves) else self._policy.decide(boards)[0], None

        while not batch.over:
            done, total = batch.progress()
            check_in(self._monitor, "evaluating", total + done, 2 * total)
            batch.advance(decide)
        return batch.outcomes().recorded[0]
