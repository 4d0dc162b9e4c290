"""How a policy learns, and who is training now. The public functions need no Django."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from training.registry import (
    register_algorithm,
    register_loss,
    register_network,
    register_reward,
    register_teacher,
    register_view,
)
from training.scores import DEFAULT_GAMES, DEFAULT_MOVE_SECONDS

if TYPE_CHECKING:
    from rollouts.starts import Given
    from training.notebook import Player
    from training.policies.policy import Policy

__all__ = [
    "compare",
    "curves",
    "evaluate",
    "experiment",
    "games",
    "load_policy",
    "register_algorithm",
    "register_loss",
    "register_network",
    "register_reward",
    "register_teacher",
    "register_view",
    "replay",
    "setting",
    "train",
]


def load_policy(source: str | PathLike[str]) -> "Policy":
    """Load a file, or any name that the commands take, such as `10/ppo/best` or `bot.py:act`."""
    from training.policies.names import named_or_file

    return named_or_file(source).load()


def setting(default: Any, meaning: str = "", **limits: float) -> Any:
    """The default of a plug-in's keyword, with its meaning and `at_least`, `above` or `at_most`."""
    from training.settings import schema

    return schema.setting(default, meaning, None, **limits)


def evaluate(
    policy: object,
    size: int | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    *,
    move_seconds: float = DEFAULT_MOVE_SECONDS,
    starts: "Given | None" = None,
    start_length: int | None = None,
) -> dict[str, Any]:
    """What `evaluate --json` prints. `policy` may also be a function, or a Stable-Baselines3 model."""
    from rollouts.starts import starts_of
    from training.evaluation import public

    return public.evaluate(policy, size, games, seed, move_seconds, starts_of(starts, start_length))


def compare(
    policies: Sequence[object] | Mapping[str, object],
    size: int | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    *,
    move_seconds: float = DEFAULT_MOVE_SECONDS,
    starts: "Given | None" = None,
    start_length: int | None = None,
) -> dict[str, Any]:
    """What `compare --json` prints. A mapping gives the policies their names."""
    from rollouts.starts import starts_of
    from training.evaluation import public

    return public.compare(policies, size, games, seed, move_seconds, starts_of(starts, start_length))


def replay(source: object, size: int | None = None, seed: int | None = None) -> "Player":
    """The player, for a notebook's cell. `source` is a game's name, file or dict, or a policy to play one."""
    from training import notebook

    return notebook.replay(source, size, seed)


def games(
    policy: object,
    size: int | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    *,
    move_seconds: float = DEFAULT_MOVE_SECONDS,
    starts: "Given | None" = None,
    start_length: int | None = None,
) -> list[dict[str, Any]]:
    """A row for each of the games that `evaluate` scores."""
    from rollouts.starts import starts_of
    from training.evaluation.rows import game_rows

    return game_rows(policy, size, games, seed, move_seconds, starts_of(starts, start_length))


def train(
    stage: int | Iterable[int] | None = None,
    *,
    recipe: str | None = None,
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
    phase: str | None = None,
    inherit: str | None = None,
    rounds: int | None = None,
    minutes: float | None = None,
    start_over: bool = False,
    from_run: str | PathLike[str] | None = None,
    parent: str | PathLike[str] | None = None,
) -> dict[str, Any]:
    """Do what the command does, and return what its `--json` prints. An interrupt pauses it."""
    given = dict(locals())
    from training.foreground.public import train_with

    return train_with(given)


def experiment(
    name: str | int,
    stage: int | Iterable[int] | None = None,
    *,
    seeds: Iterable[int] | str | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    recipe: str | None = None,
    settings: Mapping[str, object] | None = None,
    phase: str | None = None,
    inherit: str | None = None,
    rounds: int | None = None,
    games: int | None = None,
    jobs: int | None = None,
    note: str | None = None,
    over: Mapping[str, str | list[Any]] | None = None,
    trials: int | None = None,
    confirm_seeds: int | None = None,
) -> dict[str, Any]:
    """Do what `experiment run` does, or with `over`, `experiment search`. An interrupt pauses it."""
    given = dict(locals())
    from training.foreground.public import experiment_with

    return experiment_with(given)


def curves(name: str | int) -> list[dict[str, Any]]:
    """A row for each episode of a phase, such as `10/ppo`, or of an experiment's trials."""
    from training.runs.experiments.rows import episode_rows

    return episode_rows(name)
