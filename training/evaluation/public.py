"""`training.evaluate` and `training.compare`, which take whatever a program has at hand."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rollouts.starts import Starts
from stages.errors import BadParameter
from stages.storage.records import JsonObject
from training.evaluation.contest import Contest
from training.evaluation.entrants import Entrant, enter
from training.evaluation.scoring import report
from training.evaluation.tournament import Tournament
from training.policies.names import PolicyRow, named_or_file
from training.policies.outside.loading import bot_of
from training.policies.policy import Policy
from training.scores import check_field

Entered = Sequence[object] | Mapping[str, object] | os.PathLike[str]


def evaluate(
    given: object, size: int | None, games: int, seed: int, move_seconds: float, starts: Starts | None
) -> JsonObject:
    name = name_of(given)
    policy = loader_of(given, name)()
    score = report(Contest.of([policy], size, games, seed, move_seconds, starts).play(policy), starts)
    return {"policy": name, "seed": seed, **score.model_dump()}


def compare(
    given: Entered,
    size: int | None,
    games: int,
    seed: int,
    move_seconds: float,
    starts: Starts | None,
) -> JsonObject:
    entrants = _entrants(given)
    check_field(len(entrants))
    tournament = Tournament(entrants)
    tournament.load()
    contest = tournament.contest(size, games, seed, move_seconds, starts)
    tournament.play(contest)
    names = [entrant.name for entrant in entrants]
    return {"policies": names, **contest.terms(seed), **tournament.result(contest).repeatable()}


def _entrants(given: Entered) -> list[Entrant]:
    if isinstance(given, Mapping):
        return [_entrant(policy, name) for name, policy in given.items()]
    if isinstance(given, str | os.PathLike):
        if not os.path.isdir(given):  # noqa: PTH112 (never raises)
            raise BadParameter("bad_parameter", "compare takes a folder or a list, not a single policy.")
        given = [given]
    return enter(list(given), lambda policy: _entrant(policy, name_of(policy)))[0]


def _entrant(given: object, name: str) -> Entrant:
    if isinstance(given, str | os.PathLike):
        return Entrant.of(named_or_file(given), name)
    return Entrant(PolicyRow(name=name, kind="outside"), loader_of(given, name))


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
    if callable(given) or hasattr(given, "act") or hasattr(given, "move"):
        return partial(bot_of, name, given)
    raise BadParameter("bad_policy", f"A policy is a name, a file, a model or a function, not {given!r:.80}.")
