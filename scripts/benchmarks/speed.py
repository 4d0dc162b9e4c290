"""The engine and PPO against their plain alternatives, in one run: `uv run scripts/benchmarks/speed.py`."""

import random
import time
from collections.abc import Callable
from statistics import median

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from rollouts.game.boards import Boards
from rollouts.game.env import VIEWS
from scripts.benchmarks.commands import show
from tests.rollouts.game import oracle
from training.algorithms.sampling.starts import play_teacher_games, staggered_starts
from training.learner.spec import RunSpec
from training.learner.start import open_learner
from training.monitoring import Unwatched
from training.policies.networks.compact import HIDDEN, OUTPUT
from training.registry import teacher_for
from training.sb3 import SnakeVecEnv
from training.settings.phase import PHASE_SETTINGS, Settings
from training.settings.recipes import GUIDED
from training.settings.resolving import resolve
from training.settings.schema import Overrides

SIZE, GAMES, STEPS, REPEATS = 10, 512, 20, 5

Work = Callable[[], int]  # does some steps, and says how many


def rate(work: Work) -> float:
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def compare(name: str, ours: Work, plain: Work) -> None:
    """Take turns, so that a busy moment costs both sides."""
    ours(), plain()
    rates = [(rate(ours), rate(plain)) for _ in range(REPEATS)]
    ratios = [fast / slow for fast, slow in rates]
    medians = {
        side: round(median(each))
        for side, each in zip(("ours", "plain"), zip(*rates, strict=True), strict=True)
    }
    show(
        {
            "work": name,
            "steps_a_second": medians,
            "ratio": round(median(ratios), 1),
            "least": round(min(ratios), 1),
        }
    )


def positions_and_moves() -> tuple[Boards, list[np.ndarray]]:
    """Positions from all through the teacher's games, and its next moves: neither side pays for a player."""
    teacher, generator = teacher_for("tree", SIZE), np.random.default_rng(0)
    games = play_teacher_games(teacher, GUIDED.snake.rules(SIZE, "auto"), 16, generator, Unwatched())
    start = staggered_starts(games, GAMES, generator)
    boards, moves = start.take(np.arange(GAMES)), []
    for _ in range(STEPS):
        moves.append(teacher.best_moves(boards))
        boards.step(moves[-1])
    return start, moves


def compare_engines(view: str) -> None:
    start, moves = positions_and_moves()
    states = [start.state(index) for index in range(GAMES)]

    def compiled() -> int:
        for _ in range(10):
            boards = start.take(np.arange(GAMES))
            for actions in moves:
                boards.step(actions)
                VIEWS[view].observe(boards)
        return 10 * GAMES * STEPS

    def plain() -> int:
        draw, steps = getattr(oracle, f"{view}_view"), 0
        for index, state in enumerate(states):
            game = oracle.PlainSnake(start.rules, state, lambda free: random.choice(list(free)))
            while not game.end_reason and game.steps < state["t"] + STEPS:
                game.step(moves[game.steps - state["t"]][index])
                np.array(draw(game), np.float32)
                steps += 1
        return steps

    compare(f"the game with the {view} view", compiled, plain)


def compare_vec_envs(view: str, count: int = 64) -> None:
    """Each side keeps episode statistics, and restarts the games that random moves end."""
    moves = np.random.default_rng(0).integers(3, size=(100, count))

    def stepping(games: VecEnv) -> Work:
        games.reset()
        return lambda: sum(len(games.step(actions)[1]) for actions in moves)

    plain = make_vec_env(
        lambda: gymnasium.make("rollouts.game:SnakeLab/Snake-v0", size=SIZE, view=view), count
    )
    compare(
        f"SnakeVecEnv with the {view} view",
        stepping(SnakeVecEnv(count, size=SIZE, view=view)),
        stepping(plain),
    )


def without_lookahead(overrides: Overrides) -> Settings:
    """`fast`'s guided PPO, on its own steps alone."""
    plain = PHASE_SETTINGS.flatten(GUIDED) | {"ppo.budget_rounds": 8, "ppo.episodes_per_train": 4}
    return resolve("fast", SIZE, "ppo", plain | {"snake.ranking_games": 256} | overrides)


def compare_ppo() -> None:
    one_cycle = without_lookahead({"ppo.value_warmup_steps": 0, "ppo.episodes_per_train": 1})
    learner = open_learner(RunSpec(SIZE, "ppo", 0, one_cycle))
    same_network = {"net_arch": [HIDDEN, OUTPUT], "activation_fn": nn.ReLU}
    game = gymnasium.make("rollouts.game:SnakeLab/Snake-v0", size=SIZE, view="ahead")
    stock = PPO("MlpPolicy", game, policy_kwargs=same_network, device=learner.device_name)

    def game_steps() -> int:
        before = learner.counters.env_steps
        learner.train_round(Unwatched())
        return learner.counters.env_steps - before

    compare("PPO", game_steps, lambda: stock.learn(stock.n_steps).num_timesteps)


if __name__ == "__main__":
    for name in ("grid", "ahead"):
        compare_engines(name)
        compare_vec_envs(name)
    compare_ppo()
