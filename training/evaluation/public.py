"""`training.evaluate` and `training.compare`, which take whatever a program has at hand."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rollouts.starts import Starts
from stages.errors import BadParameter
from stages.storage.records import JsonObject
from training.evaluation.contest import Contest, compare_outcomes, load_entrants
from training.evaluation.scoring import report
from training.policies.names import named_or_file
from training.policies.outside.bots import BotObject
from training.policies.policy import Policy
from training.scores import check_field


def evaluate(
    given: object, size: int | None, games: int, seed: int, move_seconds: float, starts: Starts | None
) -> JsonObject:
    name = name_of(given)
    policy = loader_of(given, name)()
    score = report(Contest.of([policy], size, games, seed, move_seconds, starts).play(policy), starts)
    return {"policy": name, "seed": seed, **score.model_dump()}


def compare(
    given: Sequence[object] | Mapping[str, object],
    size: int | None,
    games: int,
    seed: int,
    move_seconds: float,
    starts: Starts | None,
) -> JsonObject:
    if isinstance(given, str):
        raise BadParameter("bad_parameter", "compare takes a list of policies, not a single one.")
    entrants = list(given.items()) if isinstance(given, Mapping) else [(name_of(it), it) for it in given]
    check_field(len(entrants))
    names = [name for name, _ in entrants]
    policies = load_entrants([loader_of(entrant, name) for name, entrant in entrants])
    contest = Contest.of(policies, size, games, seed, move_seconds, starts)
    standings = compare_outcomes(names, [contest.play(policy) for policy in policies], starts=starts)
    return {"policies": names, **contest.terms(seed), **standings.model_dump()}


def name_of(given: object) -> str:
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    return str(getattr(given, "name", None) or getattr(given, "__name__", type(given).__name__))


def loader_of(given: object, name: str) -> Callable[[], Policy]:
    """What is no policy at all is refused here, and not as an entrant that fails to load."""
    if isinstance(given, str | os.PathLike):
        return named_or_file(given).load
    if isinstance(given, Policy):
        return lambda: given
    if hasattr(given, "predict") and hasattr(given, "observation_space"):
        from training.policies.outside.sb3_policy import Sb3Policy

        normalizer = given.get_vec_normalize_env() if hasattr(given, "get_vec_normalize_env") else None
        return partial(Sb3Policy.of, name, getattr(given, "policy", given), normalizer, vars(given))
    if callable(given) or hasattr(given, "act"):
        return partial(BotObject, name, given)
    raise BadParameter("bad_policy", f"A policy is a name, a file, a model or a function, not {given!r:.80}.")
