"""`training.replay`: the console's player in a notebook's cell."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from rollouts.brought import as_rollout
from rollouts.export.standalone import game_page
from rollouts.schema import Rollout
from stages.errors import BadParameter
from stages.formats.pins import PolicyFacts
from training import pretrained
from training.monitoring import Unwatched
from training.runs import game_names
from training.scores import DEFAULT_MOVE_SECONDS

FRAME_HEIGHT = 720


@dataclass(frozen=True)
class Player:
    title: str
    game: Rollout = field(repr=False)

    @property
    def html(self) -> str:
        """The file that `export --html` writes."""
        return game_page(self.title, self.game).decode()

    def _repr_html_(self) -> str:
        """In a frame of its own, so that players share no styles or keys with each other or the notebook."""
        style = f"width: 100%; height: {FRAME_HEIGHT}px; border: 0"
        return (
            f'<iframe title="Snake Lab" sandbox="allow-scripts" style="{style}" '
            f'srcdoc="{escape(self.html)}"></iframe>'
        )


def replay(source: object, size: int | None, seed: int | None) -> Player:
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    is_asked_to_play = size is not None or seed is not None
    is_game = isinstance(source, Mapping) or game_names.is_game(name)
    # `pretrained:10` names both a policy and the game that ships with it.
    if not is_game or (is_asked_to_play and name.startswith(pretrained.PREFIX)):
        game = _played(source, size, seed or 0)
        return Player(game["meta"]["policy"], game)
    if is_asked_to_play:
        raise BadParameter("bad_parameter", "`size` and `seed` are for a policy: this game has been played.")
    if isinstance(source, Mapping):
        game = as_rollout(dict(source), Path("dict"))
        return Player(str(game["meta"].get("policy", game["meta"]["rollout_id"])), game)
    return Player(game_names.title_of(name), game_names.named_or_file(name))


def _played(given: object, size: int | None, seed: int) -> Rollout:
    """The first of the games that `evaluate` plays with this seed."""
    # Not at the top, so that a recorded game is shown without the engine.
    from training.evaluation.contest import Contest
    from training.evaluation.public import loader_of, name_of

    name = name_of(given)
    policy = loader_of(given, name)()
    games: dict[int, Rollout] = {}
    contest = Contest.of([policy], size, 1, seed, DEFAULT_MOVE_SECONDS)
    contest.record(policy, PolicyFacts(name=name), games.__setitem__, Unwatched())
    return games[0]
