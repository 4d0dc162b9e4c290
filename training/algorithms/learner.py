"""What BC and PPO share: the network, the counters, the schedule, the eval and the checkpoint."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import asdict, replace
from typing import Any, Self, cast

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from training.algorithms.budgets import budget_of
from training.algorithms.contracts import Counters, EpisodeMetrics, Evaluation, Pace, RunSpec, TeacherBatch
from training.evaluation.scoring import eval_seeds, play_games, pooled, ranking_seeds, summarize
from training.monitoring import Monitor
from training.policies.checkpoints import Checkpoint, copy_to_cpu, describe
from training.policies.devices import micro_batch_for, trains_in_bf16
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network
from training.policies.policy import Policy, PolicyTeacher
from training.registry import teacher_for
from training.scores import EVAL_ROLLOUTS
from training.settings.phase import BcSettings, PpoSettings

SHORTEST_SECONDS = 0.05


def seconds_for(work: Callable[[], object]) -> float:
    work()  # the first call also sets kernels up
    began, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < SHORTEST_SECONDS or not calls:
        work()
        calls += 1
    return seconds / calls


class SpeedTrial:
    """Each method gives the seconds that one sample takes. It uses a copy, and draws no random number."""

    def __init__(self, network: Network, rules: Rules, bf16: bool) -> None:
        self._network, self._rules, self._bf16 = deepcopy(network), rules, bf16

    def training(self, batch: int) -> float:
        network, observations = self._network.train(), self._observations(batch)

        def both_passes() -> float:
            loss = network(observations, self._bf16).sum()
            loss.backward()
            return loss.item()  # which waits for an accelerator

        return seconds_for(both_passes) / batch

    @torch.no_grad()
    def acting(self, batch: int) -> float:
        network, observations = self._network.eval(), self._observations(batch)
        return seconds_for(lambda: network(observations, self._bf16).cpu()) / batch

    def evaluating(self, policy: Policy, batch: int) -> float:
        play, played = policy.player(), []

        def one_segment() -> None:
            boards = Boards.new(self._rules, np.arange(batch))
            boards.games["steps"] = begun = self._rules.max_steps // 2  # a game's first steps may be slower
            play(boards)
            played.append(int(boards.games["steps"].sum()) - batch * begun)

        return seconds_for(one_segment) / played[-1]

    def _observations(self, batch: int) -> torch.Tensor:
        observations = self._network.architecture.view.observe(Boards.new(self._rules, np.arange(batch)))
        return torch.from_numpy(observations).to(self._network.policy_head.weight.device)


class Learner(ABC):
    optimizer: torch.optim.Optimizer

    def __init__(self, spec: RunSpec, network: Network, random: np.random.Generator) -> None:
        snake = spec.settings.snake
        self.spec = spec
        self.network = network
        self.random = random
        self.device = network.policy_head.weight.device
        self.bf16 = trains_in_bf16(snake.precision, network.architecture, self.device)
        self.counters = Counters()
        self.budget = budget_of(spec)
        self.passes_done = 0  # whole BC passes or PPO cycles: the schedules' clock
        self.teacher = PolicyTeacher(spec.teacher) if spec.teacher else teacher_for(snake.teacher, spec.size)
        automatic = micro_batch_for(network.architecture, spec.size, self.device)
        self.micro_batch = automatic if snake.micro_batch == "auto" else snake.micro_batch
        self._section: BcSettings | PpoSettings = getattr(spec.settings, spec.phase)
        self._eval_rules = snake.rules(spec.size, self._section.eval_max_steps)
        self.policy = NetworkPolicy(network, spec.size, self._eval_rules.rewards)
        self.team = cast(list[Self], [self])  # a learner for each size, this one last

    def lead(self, other: Self) -> None:
        """From now on `other` only finds samples on its board, and this one learns from them."""
        other.counters, other.budget = (
            self.counters,
            self.budget._replace(ranking_games=other.budget.ranking_games),
        )
        self.team.insert(0, other)

    @abstractmethod
    def train_round(self, monitor: Monitor) -> Iterator[TeacherBatch | EpisodeMetrics]:
        """Yield each result as it comes, and return soon after a stop.

        A stop that comes before the round changed anything yields no episode.
        """

    @abstractmethod
    def _training_pace(self, trial: SpeedTrial) -> Pace:
        """That of a round without its eval."""

    @property
    def device_name(self) -> str:
        return self.device.type

    @property
    def budget_rounds(self) -> int:
        return self.budget.rounds

    @property
    def budget_used(self) -> float:
        return min(self.passes_done / self.budget.passes, 1.0)

    @property
    def learning_rate(self) -> float:
        """Falls to a floor, not to 0: a run has no known end, and must still learn when it goes on."""
        first = self._section.lr * self.budget.lr_share
        return first * (1.0 - (1.0 - self._section.final_lr_share) * self.budget_used)

    def has_outgrown(self, games: int, wins: int, steps: int) -> bool:
        """Whether starting weights with this eval have nothing to gain from the phase."""
        return False

    def measure_pace(self) -> Pace:
        paces = [
            one._training_pace(SpeedTrial(self.network, one._eval_rules, self.bf16)) for one in self.team
        ]
        evaluating = sum(one.seconds_for_games(EVAL_ROLLOUTS + one.budget.ranking_games) for one in self.team)
        return Pace(evaluating + sum(it.round_seconds for it in paces), sum(it.once_seconds for it in paces))

    def seconds_for_games(self, games: int) -> float:
        """At their longest: every game lasts as long as the teacher's."""
        steps = games * min(self.teacher.usual_steps(self.spec.size), self._eval_rules.max_steps)
        at_once = min(games, max(EVAL_ROLLOUTS, self.policy.games_at_once(self.spec.size)))
        trial = SpeedTrial(self.network, self._eval_rules, self.bf16)
        return steps * trial.evaluating(self.policy, at_once) if games else 0.0

    def evaluate(self, monitor: Monitor) -> Evaluation:
        """It is played to its end, whether or not a stop was asked for."""
        *others, own = (one._evaluate_own_board(monitor) for one in self.team)
        return replace(own, summary=pooled([one.summary for one in (*others, own)])) if others else own

    def _evaluate_own_board(self, monitor: Monitor) -> Evaluation:
        recorded = eval_seeds(self.spec.size, self.spec.phase, self.counters.episode)
        ranking = ranking_seeds(self.spec.size, self.budget.ranking_games)
        outcomes = play_games(
            self.policy, self._eval_rules, recorded + ranking, record=EVAL_ROLLOUTS, monitor=monitor
        )
        return Evaluation(outcomes.recorded, summarize(outcomes, first=EVAL_ROLLOUTS if ranking else 0))

    def snapshot(self) -> Checkpoint:
        """All that a resume needs, as copies that another thread may write."""
        return describe(self.network, self.spec.size, self.policy.rewards) | {
            "phase": self.spec.phase,
            "counters": asdict(self.counters),
            "training": copy_to_cpu(self._training_state()),
        }

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go on from `checkpoint`, whose weights the network already has."""
        training = checkpoint["training"]
        counters = Counters(**checkpoint["counters"])
        for one in self.team:
            one.counters, one.passes_done = counters, training["passes_done"]
        self.random.bit_generator.state = training["random"]
        # The options stay this optimizer's own, since some depend on the device and that may have changed.
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": training["optimizer"]})

    def _count_a_pass(self) -> None:
        for one in self.team:
            one.passes_done += 1

    def _training_state(self) -> dict[str, Any]:
        return {
            "passes_done": self.passes_done,
            "random": self.random.bit_generator.state,
            "optimizer": self.optimizer.state_dict()["state"],
        }
