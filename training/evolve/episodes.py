"""A wave of episodes: play them side by side, question them, learn from the answers, and keep it all."""

import math
from dataclasses import dataclass

import numpy as np

from training.evolve.attribution import Attribution
from training.evolve.counterfactuals import Simulator
from training.evolve.lessons import Lessons, lessons_of_outcomes, lessons_of_trials, sample_positions
from training.evolve.playing import Arena
from training.evolve.questioner import Questioner
from training.evolve.questions import Findings, Question
from training.evolve.reward import Results
from training.evolve.selectors import EpsilonGreedy
from training.evolve.trajectories import Trajectory
from training.evolve.workshop import Workshop
from training.evolve.worlds.base import Positions
from training.learners.progress import Progress


@dataclass(frozen=True)
class EpisodeResult:
    episode: int  # from 1
    succeeded: bool
    steps: int
    total_reward: float
    reward_parts: dict[str, float]
    questions: list[Question]  # all those of its wave
    attributions: list[Attribution]


def run_wave(shop: Workshop, starts: Positions, origins: list[str | None]) -> list[EpisodeResult]:
    numbers = range(shop.ledger.episode + 1, shop.ledger.episode + 1 + len(starts))
    arena, exploration = shop.arena(shop.optimizer.target), shop.settings.exploration
    epsilons = np.array([exploration.epsilon(number - 1) for number in numbers])
    select = EpsilonGreedy(epsilons, exploration.novelty_bonus, shop.curiosity, shop.random)
    results, games = arena.record(starts, select, [f"episode-{number}" for number in numbers])
    findings = _question(shop, arena, games)
    if lessons := _lessons(shop, findings, games, results):
        shop.optimizer.hard.add(*lessons)
    _learn(shop, games)
    shop.ledger.add_episodes(results.weighted(shop.settings.weights))
    records = shop.trajectory_records(games, results)
    shop.store.append("trajectories", (one | {"from": at} for one, at in zip(records, origins, strict=True)))
    shop.write_findings(findings)
    return [
        EpisodeResult(
            number,
            **{name: record[name] for name in ("succeeded", "steps", "total_reward", "reward_parts")},
            questions=findings.questions,
            attributions=findings.attributions,
        )
        for number, record in zip(numbers, records, strict=True)
    ]


def _question(shop: Workshop, arena: Arena, games: list[Trajectory]) -> Findings:
    effort, count = shop.effort, len(games)
    questioner = Questioner(
        Simulator(arena, shop.settings, effort.horizon, shop.random), shop.hard, effort.sharpness
    )
    questioner.verify(math.ceil(effort.verifications * count))
    questioner.explore(games, math.ceil(effort.explorations * count))
    # The bare policy's own losses come first: an episode may have been lost to a random move.
    wanted = math.ceil(effort.reflections * count)
    lost = [game for game in games if not game.succeeded]
    own = shop.unexplained[:wanted]
    shop.unexplained = shop.unexplained[len(own) :]
    questioner.reflect(own + lost[: max(wanted - len(own), min(wanted, 1))])
    return questioner.findings


def _lessons(shop: Workshop, findings: Findings, games: list[Trajectory], results: Results) -> Lessons | None:
    if shop.settings.attribution.method == "counterfactual":
        return lessons_of_trials(findings.trials, shop.effort.sharpness)
    weights = shop.settings.weights
    rewards = results.rewards(weights)
    baseline = rewards.mean() if shop.ledger.avg_reward is None else shop.ledger.avg_reward
    totals = np.maximum(np.abs(rewards) + abs(baseline), weights.least_total)
    return lessons_of_outcomes(
        games, (rewards - baseline) / totals, len(shop.world.action_names), shop.random
    )


def _learn(shop: Workshop, games: list[Trajectory]) -> None:
    if not len(shop.optimizer.ordinary):
        shop.optimizer.ordinary.add(sample_positions(games, shop.effort.anchor_batch, shop.random).observe())
    steps = math.ceil(shop.effort.updates * len(games))
    samples = steps * (shop.settings.learning.batch_size + shop.effort.anchor_batch)
    shop.optimizer.update(steps, shop.random, Progress(shop.monitor, "training", samples))
