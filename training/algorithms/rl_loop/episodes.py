"""A wave of episodes: play them side by side, question them, learn from the answers, and keep it all."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rollouts.game.seeds import draw_seeds
from training.algorithms.rl_loop.attribution import Attribution
from training.algorithms.rl_loop.counterfactuals import SAVED, Simulator
from training.algorithms.rl_loop.envs.base import Positions, joined
from training.algorithms.rl_loop.optimizer import (
    Samples,
    sample_positions,
    samples_of_outcomes,
    samples_of_trials,
)
from training.algorithms.rl_loop.playing import EpsilonGreedy, Results, Roaming, Runner, Selector, Trajectory
from training.algorithms.rl_loop.questions import Findings, Question, Questioner
from training.algorithms.rl_loop.state import TrainerState
from training.monitoring import Progress

RECORDED = ("succeeded", "steps", "total_reward", "reward_parts", "env_return")


@dataclass(frozen=True)
class EpisodeResult:
    episode: int  # from 1
    succeeded: bool
    steps: int
    total_reward: float
    reward_parts: dict[str, float]
    questions: list[Question]  # all those of its wave
    attributions: list[Attribution]
    env_return: float  # the sum of the environment's own rewards


class Starts(NamedTuple):
    positions: Positions
    origins: list[str | None]  # the trajectory and step of each, or None for a new game
    rare: int = 0  # so many of the first are rarely seen positions


def choose_starts(state: TrainerState, count: int) -> Starts:
    """Rarely seen positions while the policy fails, then hard positions, and new games for the rest."""
    random = state.random
    share = state.effort.rare_starts * (1.0 - state.counters.mastery)
    rare = state.rare.draw(int(random.binomial(count, share)) if share else 0, random)
    restored = rare + state.hard.practise(count - len(rare), random)
    copies = [one.position.one(0) for one in restored]
    for copy in copies:
        copy.reseed(draw_seeds(random, 1))
    fresh = state.environment.start(draw_seeds(random, count - len(restored)))
    origins = [*(one.origin for one in restored), *[None] * len(fresh)]
    return Starts(joined([*copies, fresh]), origins, len(rare))


def run_wave(state: TrainerState, starts: Starts) -> list[EpisodeResult]:
    numbers = range(state.counters.episode + 1, state.counters.episode + 1 + len(starts.positions))
    runner, ids = state.runner(state.optimizer.target), [f"episode-{number}" for number in numbers]
    results, games = runner.record(starts.positions, _selector(state, numbers, starts.rare), ids)
    if new := [game.succeeded for game, origin in zip(games, starts.origins, strict=True) if not origin]:
        state.counters.new_game_rate = sum(new) / len(new)
    if state.effort.rare_starts:
        state.rare.add(games)
    findings = _question(state, runner, games)
    if samples := _samples(state, findings, games, results):
        state.optimizer.hard.add(*samples)
    _learn(state, games)
    state.counters.add_episodes(results.weighted(state.settings.weights))
    state.counters.add_endings(results)
    records = state.trajectory_records(games, results)
    pairs = zip(records, starts.origins, strict=True)
    state.store.append("trajectories", (one | {"from": origin} for one, origin in pairs))
    state.write_findings(findings)
    return [
        EpisodeResult(
            number,
            **{name: record[name] for name in RECORDED},
            questions=findings.questions,
            attributions=findings.attributions,
        )
        for number, record in zip(numbers, records, strict=True)
    ]


def _selector(state: TrainerState, numbers: range, rare: int) -> Selector:
    exploration = state.settings.exploration
    epsilons = np.array([exploration.epsilon(number - 1) for number in numbers])
    usual = EpsilonGreedy(epsilons, exploration.novelty_bonus, state.curiosity, state.random)
    return Roaming(usual, rare) if rare and exploration.strategy != "greedy" else usual


def _question(state: TrainerState, runner: Runner, games: list[Trajectory]) -> Findings:
    effort, count = state.effort, len(games)
    questioner = Questioner(
        Simulator(runner, state.settings, state.horizon, state.random), state.hard, effort.sharpness
    )
    questioner.verify(math.ceil(effort.verifications * count))
    questioner.explore(games, math.ceil(effort.explorations * count), effort.curriculum)
    # The bare policy's own losses come first: an episode may have been lost to a random move.
    wanted = math.ceil(effort.reflections * count)
    lost, unexplained = _explicable(state, games), _explicable(state, state.unexplained)
    own, state.unexplained = unexplained[:wanted], unexplained[wanted:]
    questioner.reflect(own + lost[: max(wanted - len(own), min(wanted, 1))])
    return questioner.findings


def _explicable(state: TrainerState, games: list[Trajectory]) -> list[Trajectory]:
    """The lost games. While most new games are lost, no one move is to blame for running out of time."""
    lost = [game for game in games if not game.succeeded]
    if state.effort.curriculum and state.counters.mastery < SAVED:
        return [game for game in lost if len(game) < state.environment.time_limit]
    return lost


def _samples(
    state: TrainerState, findings: Findings, games: list[Trajectory], results: Results
) -> Samples | None:
    if state.settings.attribution.method == "counterfactual":
        return samples_of_trials(findings.trials, state.effort.sharpness)
    weights = state.settings.weights
    rewards = results.rewards(weights)
    baseline = rewards.mean() if state.counters.avg_reward is None else state.counters.avg_reward
    totals = np.maximum(np.abs(rewards) + abs(baseline), weights.least_total)
    return samples_of_outcomes(
        games, (rewards - baseline) / totals, len(state.environment.action_names), state.random
    )


def _learn(state: TrainerState, games: list[Trajectory]) -> None:
    if not len(state.optimizer.ordinary):
        state.optimizer.ordinary.add(
            sample_positions(games, state.effort.anchor_batch, state.random).observe()
        )
    steps = math.ceil(state.effort.updates * len(games))
    samples = steps * (state.settings.learning.batch_size + state.effort.anchor_batch)
    state.optimizer.update(steps, state.random, Progress(state.monitor, "training", samples))
