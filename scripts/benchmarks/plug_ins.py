"""PPO's speed with the 11 planes written as a plug-in in NumPy, as a share of that with the compiled ones."""

import time
from statistics import median

import numpy as np
from numpy.typing import NDArray

from rollouts.fields import Positions
from scripts.benchmarks.commands import show
from training import register_view
from training.learner.learner import Learner
from training.learner.spec import RunSpec
from training.learner.start import open_learner
from training.monitoring import Unwatched
from training.settings.resolving import resolve

SIZE, TURNS = 10, 5
ONE_CYCLE = {"ppo.episodes_per_train": 1, "ppo.value_warmup_steps": 0}
# `vision`'s network is the quickest of ours on the planes, and so leaves the view the greatest share.
CASES = {
    "vision": {"snake.teacher": "tree", "snake.network": "vit"},
    "scratch": {"snake.network": "plain"},
}


def planes(games: Positions) -> NDArray[np.float32]:
    each, length = np.arange(len(games)), games.length[:, None, None]
    seen = np.zeros((len(games), 11, games.size, games.size), np.float32)
    seen[each, 0, games.head[:, 1], games.head[:, 0]] = 1
    seen[each, 1, games.food[:, 1], games.food[:, 0]] = games.length < games.size**2
    seen[:, 2] = games.body > 0
    seen[:, 3] = games.body / length
    seen[each, 4 + games.direction] = 1
    seen[:, 8] = (1 - games.steps / games.max_steps).clip(0)[:, None, None]
    seen[:, 9] = ((games.hunger - games.hunger_grace_steps) / games.max_steps).clip(0, 1)[:, None, None]
    seen[:, 10] = length / games.size**2
    return seen


def steps_a_second(learner: Learner) -> float:
    before, began = learner.counters.env_steps, time.perf_counter()
    learner.train_round(Unwatched())
    return (learner.counters.env_steps - before) / (time.perf_counter() - began)


def main() -> None:
    register_view("planes", planes)
    for recipe, asked in CASES.items():
        both = (
            resolve(recipe, SIZE, "ppo", ONE_CYCLE | asked | {"snake.view": view})
            for view in ("grid", "planes")
        )
        learners = [open_learner(RunSpec(SIZE, "ppo", 0, settings)) for settings in both]
        _, *turns = ([steps_a_second(learner) for learner in learners] for _ in range(1 + TURNS))
        compiled, in_numpy = (round(median(speeds)) for speeds in zip(*turns, strict=True))
        show(
            {
                "recipe": recipe,
                "compiled": compiled,
                "numpy": in_numpy,
                "share": round(in_numpy / compiled, 2),
            }
        )


if __name__ == "__main__":
    main()
