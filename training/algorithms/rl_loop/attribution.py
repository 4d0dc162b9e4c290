"""What one move contributed to its game, and which move decided a lost one."""

from dataclasses import dataclass

from training.algorithms.rl_loop.counterfactuals import Trial, Trials, can_be_saved
from training.algorithms.rl_loop.envs.base import Environment
from training.algorithms.rl_loop.playing import Trajectory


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
