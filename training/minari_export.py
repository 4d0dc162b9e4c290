"""A set of demonstrations as a Minari dataset."""

import os
import warnings
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from rollouts.game.boards import Boards
from rollouts.game.env import view_named
from rollouts.game.terms import PlayedGame
from rollouts.recording import CUT_SHORT
from rollouts.replay import Replay
from rollouts.schema import Rollout
from rollouts.stored.demos import Demonstrations
from stages.errors import BadParameter
from training.extras import import_extra

VARIABLE = "MINARI_DATASETS_PATH"


def write_minari(demos: Demonstrations, root: Path, dataset_id: str, view: str) -> None:
    """`root` is what Minari calls `MINARI_DATASETS_PATH`."""
    minari = import_extra("minari", "minari")
    if (root / dataset_id).exists():
        raise BadParameter("bad_destination", f"{root} already holds {dataset_id}, which is never replaced.")
    games = enumerate(zip(demos.games, demos.played(), strict=True))
    episodes = [minari.data_collector.EpisodeBuffer(id=at, **_episode(*game, view)) for at, game in games]
    environment = gymnasium.make("rollouts.game:SnakeLab/Snake-v0", size=demos.size, view=view)
    former, os.environ[VARIABLE] = os.environ.get(VARIABLE), str(root)
    try:
        with warnings.catch_warnings(action="ignore"):  # that no author is named
            minari.create_dataset_from_buffers(
                dataset_id, episodes, environment, description=f"Demonstrations: {demos.name}"
            )
    finally:
        os.environ.update({VARIABLE: former}) if former else os.environ.pop(VARIABLE)


def _episode(rollout: Rollout, game: PlayedGame, view: str) -> dict[str, Any]:
    is_last, is_cut = np.arange(game.steps) == game.steps - 1, game.end_reason in CUT_SHORT
    replay = Replay(rollout)
    return {
        "observations": view_named(view).observe(Boards.during(game, np.arange(game.steps + 1))),
        "actions": game.actions.astype(np.int64),
        "rewards": [replay.take(1)[0]["reward"] for _ in range(game.steps)],
        "terminations": is_last & (not is_cut),
        "truncations": is_last & is_cut,
    }
