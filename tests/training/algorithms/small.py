"""The recipes shrunk to a 4×4 board, a narrow ViT and a few dozen samples."""

import torch

from training import load_policy
from training.algorithms.round_log import RoundLog
from training.learner.spec import EpisodeMetrics, RunSpec
from training.learner.start import open_learner
from training.monitoring import Progress, Unwatched
from training.policies.checkpoints import save_tensors
from training.settings.recipes import RECIPES
from training.settings.resolving import resolve

SHRUNK = {
    "snake": {"ranking_games": 0, "precision": "fp32"},
    "bc": {"episodes_per_train": 2, "train_rollout_count": 1, "samples_per_game": 12, "batch_size": 6},
    "ppo": {
        "episodes_per_train": 1,
        "rollout_steps": 16,
        "minibatch_size": 8,
        "epochs": 1,
        "value_warmup_steps": 0,
        "freeze_policy_rounds": 0,
    },
}
NARROW_VIT = {"vit.channels": 8, "vit.width": 16, "vit.layers": 2, "vit.heads": 2}


def spec_of(recipe, phase, size=4, seed=0, snake=None, **changes):
    asked = {
        "snake": snake or {},
        "bc": {"student_samples": min(RECIPES[recipe].bc.student_samples, 32)},
        "ppo": {},
    }
    asked[phase] |= {"eval_max_steps": 8} | changes
    flags = {
        f"{part}.{name}": value for part in SHRUNK for name, value in (SHRUNK[part] | asked[part]).items()
    }
    flags |= NARROW_VIT if recipe == "standard" else {}
    settings = resolve(recipe, size, phase, {"snake.network": RECIPES[recipe].snake.network} | flags)
    teacher = load_policy("pretrained:any") if settings.snake.teacher == "pretrained" else None
    return RunSpec(size, phase, seed, settings, teacher)


def learner_of(recipe, phase, parent=None, resume=None, **changes):
    return open_learner(spec_of(recipe, phase, **changes), parent=parent, resume=resume)


def setup_of(recipe, phase, **changes):
    return learner_of(recipe, phase, **changes)._own


def games_of(ppo):
    return ppo.algorithm.arenas[-1].collector.games


def a_log():
    return RoundLog(Unwatched(), lambda: None, lambda batch: None)


def collected(learner, steps):
    [arena], log = learner.algorithm.arenas, a_log()
    arena.deal(arena.rules, log)
    return arena.collector.collect(steps, 1.0, arena.losses, Progress(Unwatched(), "collecting", 1), log)


def train(learner, rounds=1, monitor=None):
    results = []
    for _ in range(rounds):
        results.append(learner.train_round(monitor or Unwatched(), results.append))
    return [result for result in results if isinstance(result, EpisodeMetrics)]


def saved(learner, path):
    save_tensors(path, learner.snapshot())
    return path


def weights(module):
    return {name: tensor.clone() for name, tensor in module.state_dict().items()}


def changed(before, module):
    return {name for name, tensor in module.state_dict().items() if not torch.equal(tensor, before[name])}


class StopDuring(Unwatched):
    """Asks for a stop at so many reports of `activity`, and counts the reports that follow."""

    def __init__(self, activity, reports=1):
        self.activity, self.reports_left, self.reports_since = activity, reports, None

    def report(self, activity, done, total):
        if self.reports_since is not None:
            self.reports_since += 1
        elif activity == self.activity:
            self.reports_left -= 1
            self.reports_since = None if self.reports_left else 0

    def stop_requested(self):
        return self.reports_since is not None
