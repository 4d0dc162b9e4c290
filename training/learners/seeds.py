"""The seeds of the games that score a policy."""

from rollouts.game.seeds import Purpose, fixed_seeds
from training.learners.contracts import EVAL_ROLLOUTS

_PHASE_NUMBERS = {"bc": 0, "ppo": 1}


def eval_seeds(size: int, phase: str, episode: int) -> list[int]:
    """The recorded games of an eval: new ones for each episode."""
    return fixed_seeds(Purpose.RECORDED_EVAL, EVAL_ROLLOUTS, size, _PHASE_NUMBERS[phase], episode)


def ranking_seeds(size: int, count: int) -> list[int]:
    """The same for every checkpoint of a stage, so that their ranking is a paired one."""
    return fixed_seeds(Purpose.RANKING, count, size)


def manual_seeds(size: int, phase: str, episode: int, count: int, generation: int) -> list[int]:
    return fixed_seeds(Purpose.MANUAL, count, size, _PHASE_NUMBERS[phase], episode, generation)


def reporting_seeds(seed: int, count: int) -> list[int]:
    """Games that no run has trained on or been ranked by."""
    return fixed_seeds(Purpose.REPORTING, count, seed)
