"""A wave of episodes: play them side by side, question them, learn from the answers, and keep it all."""

import math
from dataclasses import dataclass

import numpy as np

from training.algorithms.rl_loop.attribution import Attribution
from training.algorithms.rl_loop.counterfactuals import Simulator
from training.algorithms.rl_loop.envs.base import Positions
from training.algorithms.rl_loop.optimizer import (
    Samples,
    sample_positions,
    samples_of_outcomes,
    samples_of_trials,
)
from training.algorithms.rl_loop.playing import EpsilonGreedy, Results, Runner, Trajectory
from training.algorithms.rl_loop.questions import Findings, Question, Questioner
from training.algorithms.rl_loop.state import TrainerState
from training.monitoring import Progress


@dataclass(frozen=True)
class EpisodeResult:
    episode: int  # from 1
    succeeded: bool
    steps: int
    total_reward: float
    reward_parts: dict[str, float]
    questions: list[Question]  # all those of its wave
    attributions: list[Attribution]


def run_wave(state: TrainerState, starts: Positions, origins: list[str | None]) -> list[EpisodeResult]:
    numbers = range(state.counters.episode + 1, state.counters.episode + 1 + len(starts))
    runner, exploration = state.runner(state.optimizer.target), state.settings.exploration
    epsilons = np.array([exploration.epsilon(number - 1) for number in numbers])
    select = EpsilonGreedy(epsilons, exploration.novelty_bonus, state.curiosity, state.random)
    results, games = runner.record(starts, select, [f"episode-{number}" for number in numbers])
    findings = _question(state, runner, games)
    if samples := _samples(state, findings, games, results):
        state.optimizer.hard.add(*samples)
    _learn(state, games)
    state.counters.add_episodes(results.weighted(state.settings.weights))
    records = state.trajectory_records(games, results)
    state.store.append("trajectories", (one | {"from": at} for one, at in zip(records, origins, strict=True)))
    state.write_findings(findings)
    return [
        EpisodeResult(
            number,
            **{name: record[name] for name in ("succeeded", "steps", "total_reward", "reward_parts")},
            questions=findings.questions,
            attributions=findings.attributions,
        )
        for number, record in zip(numbers, records, strict=True)
    ]


def _question(state: TrainerState, runner: Runner, games: list[Trajectory]) -> Findings:
    effort, count = state.effort, len(games)
    questioner = Questioner(
        Simulator(runner, state.settings, effort.horizon, state.random), state.hard, effort.sharpness
    )
    questioner.verify(math.ceil(effort.verifications * count))
    questioner.explore(games, math.ceil(effort.explorations * count))
    # The bare policy's own losses come first: an episode may have been lost to a random move.
    wanted = math.ceil(effort.reflections * count)
    lost = [game for game in games if not game.succeeded]
    own = state.unexplained[:wanted]
    state.unexplained = state.unexplained[len(own) :]
    questioner.reflect(own + lost[: max(wanted - len(own), min(wanted, 1))])
    return questioner.findings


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
