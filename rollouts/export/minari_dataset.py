"""A set of demonstrations as a Minari dataset."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import gymnasium
import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.env import view_named
from rollouts.game.terms import BACK, DIRECTIONS, STARVING_LAPS, PlayedGame, Rules
from rollouts.recording import CUT_SHORT
from rollouts.replay import Replay
from rollouts.schema import Rollout
from rollouts.stored.demos import Demonstrations
from stages.errors import BadParameter, WriteFailed
from stages.invocation import import_extra

CELLS_AT_ONCE = 2**19  # of boards: 23 MB in the `grid` view


def write_minari(demos: Demonstrations, root: Path, dataset_id: str, view: str) -> None:
    """`root` is what Minari calls `MINARI_DATASETS_PATH`. The dataset appears there whole, or not at all."""
    minari = import_extra("minari", "minari")
    if (root / dataset_id).exists():
        raise BadParameter("bad_destination", f"{root} already holds {dataset_id}, which is never replaced.")
    nearest = next(folder for folder in (root, *root.parents) if folder.is_dir())
    with (
        TemporaryDirectory(".tmp", ".minari-", nearest) as name,
        patch.dict(os.environ, MINARI_DATASETS_PATH=name),
    ):
        try:
            _write(minari, demos, dataset_id, view)
        except RuntimeError as error:  # how h5py reports a full disk as it closes a file
            raise WriteFailed("write_failed", f"Could not write {root / dataset_id}: {error}.") from error
        draft, namespace = Path(name, dataset_id), (root / dataset_id).parent
        namespace.mkdir(parents=True, exist_ok=True)
        for path in sorted(draft.parent.iterdir(), key=lambda path: path == draft):
            if not (namespace / path.name).exists():
                path.rename(namespace / path.name)


def _write(minari: Any, demos: Demonstrations, dataset_id: str, view: str) -> None:
    games, rules = list(map(_within_the_actions, demos.played())), _shared_rules(demos)
    episodes = [(rollout, game) for rollout, game in zip(demos.games, games, strict=True) if game.steps]
    environment = gymnasium.make(
        "rollouts.game:SnakeLab/Snake-v0",
        size=rules.size,
        max_steps=rules.max_steps,
        starving=rules.starving,
        view=view,
    )
    parts = (
        minari.data_collector.EpisodeBuffer(id=number, **part)
        for number, (rollout, game) in enumerate(episodes)
        for part in _parts(rollout, replace(game, rules=rules), view)
    )
    with warnings.catch_warnings(action="ignore"):  # that no author is named
        dataset = minari.create_dataset_from_buffers(
            dataset_id, parts, environment, description=f"Demonstrations: {demos.name}"
        )
    # Minari appends the parts of an episode, but counts only the last one's steps as its length.
    dataset.storage.update_episode_metadata([{"total_steps": game.steps} for _, game in episodes])


def _within_the_actions(game: PlayedGame) -> PlayedGame:
    """The environment has no turn into the neck, so a bot's game is cut short before one."""
    return replace(game, actions=game.actions[:-1], end_reason="unfinished") if BACK in game.actions else game


def _shared_rules(demos: Demonstrations) -> Rules:
    """A dataset has one environment, which must let each game go on to its last move."""
    cap = max(game["meta"]["max_steps"] for game in demos.games)
    return Rules(demos.size, cap, starving=not any(map(_outlasts_starving, demos.games)))


def _outlasts_starving(rollout: Rollout) -> bool:
    replay = Replay(rollout)
    for step in () if rollout["meta"].get("starving") else range(rollout["summary"]["steps"]):
        replay.skip_to(step + 1)
        if replay.position.hunger >= STARVING_LAPS * replay.size**2:
            return True
    return False


def _parts(rollout: Rollout, game: PlayedGame, view: str) -> Iterator[dict[str, Any]]:
    """An episode, so many steps at a time. The first part has the first observation, and the reset."""
    meta = rollout["meta"] | {"max_steps": game.rules.max_steps}
    replay = Replay(rollout | {"meta": meta})
    at_once = CELLS_AT_ONCE // game.rules.size**2
    for first in range(0, game.steps, at_once):
        steps = np.arange(first, min(first + at_once, game.steps))
        boards, is_last = (
            Boards.during(game, steps + 1 if first else [0, *steps + 1]),
            steps == game.steps - 1,
        )
        yield {
            "observations": view_named(view).observe(boards),
            "actions": game.actions[steps].astype(np.int64),
            "rewards": np.array([replay.take(1)[0]["reward"] for _ in steps]),
            "terminations": is_last & (game.end_reason != "unfinished"),  # the step cap has a penalty too
            "truncations": is_last & (game.end_reason in CUT_SHORT),
            **({} if first else {"seed": game.seed, "options": _reset_options(game)}),
        }


def _reset_options(game: PlayedGame) -> dict[str, Any]:
    """A trimmed game, or one whose food was moved, follows from no seed."""
    state = {"size": game.rules.size, "snake": game.start, "food": game.foods[0]}
    return {"state": state | {"dir": DIRECTIONS[game.start_direction]}, "foods": game.foods[1:]}
