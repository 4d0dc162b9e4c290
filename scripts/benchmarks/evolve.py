"""The RL Loop's figures: `uv run python -m scripts.benchmarks.evolve gym|blunders|snake`.

Everything runs on one thread and is timed in the process's own CPU seconds, which a busy machine
changes little.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import torch

from rollouts.game.terms import WIN
from scripts.benchmarks.commands import manage, show
from scripts.benchmarks.speed import without_lookahead
from training import load_policy
from training.algorithms.rl_loop.trainer import AgentTrainer
from training.evaluation.intervals import mean_interval
from training.evaluation.scoring import evaluate_policy, play_unseen_games, report
from training.learner.spec import RunSpec
from training.learner.start import open_learner
from training.monitoring import Activity
from training.policies.checkpoints import Checkpoint, save_tensors
from training.settings.resolving import resolve
from training.settings.rl_loop import AttributionSettings, LoopSettings

SIZE, GAMES = 10, 1000
EXAMPLE = Path(__file__).parents[2] / "docs" / "rl-loop.yaml"
START_WINS = (0.55, 0.85)  # on 150 games, so that the start is safely within 50% to 90%
SHORT_ROUNDS = {"bc.episodes_per_train": 1, "bc.budget_rounds": 48, "bc.student_samples": 8192}
ENVS = ("Taxi", "CliffWalking", "CartPole", "Acrobot", "MountainCar")
WANDERING = 0.3  # the share of a wandering teacher's moves that are drawn from its safe ones


class CpuBudget:
    def __init__(self, seconds: float) -> None:
        self._deadline = time.process_time() + seconds

    def stop_requested(self) -> bool:
        return time.process_time() >= self._deadline

    def report(self, activity: Activity, done: int, total: int) -> None:
        return None


def save(checkpoint: Checkpoint, path: Path) -> Path:
    save_tensors(path, checkpoint)
    return path


def make_start(path: Path, seed: int) -> None:
    """Stop BC at the first round after which the policy wins some of its games, and not nearly all."""
    learner = open_learner(RunSpec(SIZE, "bc", seed, resolve("fast", SIZE, "bc", SHORT_ROUNDS)))
    for _ in range(learner.budget_rounds):
        learner.train_round(CpuBudget(np.inf))
        if START_WINS[0] <= evaluate_policy(learner.policy, SIZE, 150, seed + 1)["win_rate"] <= START_WINS[1]:
            save(learner.snapshot(), path)
            return
    raise SystemExit("No round of BC gave such a policy; try another seed.")


def by_the_loop(method: str, start: Path, folder: Path, seed: int, slices: list[float]) -> Iterator[Path]:
    """Train for each slice of seconds in turn, and yield the best so far."""
    settings = LoopSettings(attribution=AttributionSettings(method=method))  # type: ignore[arg-type]
    settings = replace(settings, training=replace(settings.training, max_episodes=10**6))
    trainer = AgentTrainer(folder, policy=start, settings=settings, seed=seed)
    for seconds in slices:
        ending = trainer.train(CpuBudget(seconds))
        show({"ended_by": ending} | trainer.get_stats())
        yield folder / "policies" / "best.pt"


def by_ppo(start: Path, folder: Path, seed: int, slices: list[float]) -> Iterator[Path]:
    """Guided PPO with no lookahead, keeping the best checkpoint by coverage and then by steps."""
    learner = open_learner(RunSpec(SIZE, "ppo", seed, without_lookahead({})), parent=start)
    best, best_rank = start, None
    for seconds in slices:
        budget = CpuBudget(seconds)
        while not budget.stop_requested():
            if best_rank:  # as in `train`, the start is evaluated first
                learner.train_round(budget)
            summary = learner.evaluate(budget).summary
            rank = summary.coverage, -summary.steps
            if not best_rank or rank > best_rank:
                best, best_rank = save(learner.snapshot(), folder / "best.pt"), rank
        yield best


ARMS: dict[str, Callable[[Path, Path, int, list[float]], Iterator[Path]]] = {
    "loop": partial(by_the_loop, "counterfactual"),
    "ppo": by_ppo,
    "no-attribution": partial(by_the_loop, "none"),
}


def snake(options: argparse.Namespace, work: Path) -> None:
    start, seed = options.start or work / "start.pt", options.seeds[0]
    if not start.exists():
        make_start(start, seed)
    before = play_unseen_games(load_policy(start), SIZE, GAMES, seed)
    show({"arm": "start"} | vars(report(before)))
    slices = (60 * np.diff([0, *options.minutes])).tolist()
    for arm in options.arms:
        (work / arm).mkdir()
        results, spent = ARMS[arm](start, work / arm, seed, slices), 0.0
        for minutes in options.minutes:
            began = time.process_time()
            best = next(results)
            spent += time.process_time() - began
            after = play_unseen_games(load_policy(best), SIZE, GAMES, seed)
            gain = mean_interval((after.endings == WIN).astype(float) - (before.endings == WIN))
            costs = {"minutes": minutes, "cpu_seconds": round(spent)}
            show({"arm": arm, **costs, "win_rate_gain_interval": gain} | vars(report(after)))


def gym(options: argparse.Namespace, work: Path) -> None:
    names = ("world", "seed", "success_rate_before", "success_rate", "return_before", "return", "episodes")
    for env, seed in product(options.envs, options.seeds):
        finished = manage(work, f"evolve --env {env} --config {EXAMPLE} --seed {seed}")
        evals = (work / finished.output["folder"] / "metrics.jsonl").read_text().splitlines()
        good = (one["episode"] for one in map(json.loads, evals) if (one["best_success_rate"] or 0) >= 0.8)
        figures = {name: finished.output[name] for name in names} | {"best_at_80_percent": next(good, None)}
        show(figures | finished.costs())


def blunders(options: argparse.Namespace, work: Path) -> None:
    from tests.training.algorithms.rl_loop.blunders import Blunderer, blame, last_deviation, planted_games

    for fatal, wandering in product((True, False), (0.0, WANDERING)):
        games = planted_games(100, options.seeds[0], fatal=fatal, wandering=wandering)
        misses = [move for game in games if (move := blame(game)).step != game.step]
        counts = {
            "ranked_first": len(games) - len(misses),
            "missed_for_another_halving_move": sum(move.features["success_drop"] >= 0.5 for move in misses),
            "last_deviation": sum(last_deviation(game) == game.step for game in games),
        }
        if not wandering:
            counts["as_the_policys_own"] = sum(blame(one, Blunderer(one)).step == one.step for one in games)
        show({"fatal_whatever_the_foods": fatal, "wandering": wandering, "games": len(games)} | counts)


def main() -> None:
    parts = {"gym": gym, "blunders": blunders, "snake": snake}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="only `gym` uses them all")
    parser.add_argument("--envs", nargs="+", default=ENVS, help="for `gym`")
    parser.add_argument("--arms", nargs="*", default=list(ARMS), choices=ARMS)
    parser.add_argument("--minutes", type=float, nargs="+", default=[2, 10], help="at which an arm is scored")
    parser.add_argument("--start", type=Path, help="the checkpoint to start from; made there if missing")
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as work:
        parts[options.part](options, Path(work))


if __name__ == "__main__":
    main()
