"""What BC and PPO share: the network, the counters, the schedule, the eval and the checkpoint."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from typing import Any, Self, cast

import numpy as np
import torch

from rollouts.game.boards import Boards
from rollouts.game.playing import Outcomes
from rollouts.game.terms import MAX_STEPS, STEP_CAP, Rules
from training.algorithms.budgets import budget_of
from training.algorithms.contracts import Counters, EpisodeMetrics, Evaluation, Pace, RunSpec, TeacherBatch
from training.algorithms.policy_teachers import teacher_of
from training.cores import sharing_batches
from training.evaluation.scoring import (
    eval_seeds,
    failed_openings,
    opening_seeds,
    play_games,
    pooled,
    ranking_seeds,
    summarize,
)
from training.monitoring import Monitor
from training.policies.checkpoints import Checkpoint, copy_to_cpu, describe
from training.policies.devices import micro_batch_for, trains_in_bf16
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network
from training.policies.policy import Policy
from training.scores import EVAL_ROLLOUTS, EvalSummary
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
        self.teacher = teacher_of(spec)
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

    def train_round(self, monitor: Monitor) -> Iterator[TeacherBatch | EpisodeMetrics]:
        """Yield each result as it comes, and return soon after a stop.

        A stop that comes before the round changed anything yields no episode.
        """
        with sharing_batches(self._most_shards()):
            yield from self._round(monitor)

    def _most_shards(self) -> int:
        shard_samples = self.network.architecture.shard_samples
        if shard_samples is None or self.device.type != "cpu" or self.bf16:
            return 1
        section = self._section
        batch = section.batch_size if isinstance(section, BcSettings) else section.minibatch_size
        return min(batch, self.micro_batch) // shard_samples(self.spec.size)

    @abstractmethod
    def _round(self, monitor: Monitor) -> Iterator[TeacherBatch | EpisodeMetrics]: ...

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
    def score_every(self) -> int:
        return self.budget.score_every if self.budget.ranking_games else 1

    @property
    def games_go_ahead(self) -> bool:
        """Whether scores are costly and the recorded games are not, so that those should not wait for one."""
        return self.score_every > 1 and not self._records_whole_games

    @property
    def _records_whole_games(self) -> bool:
        return self._eval_rules == self.policy.whole_game_rules(self.spec.size)

    @property
    def budget_used(self) -> float:
        return min(self.passes_done / self.budget.passes, 1.0)

    @property
    def learning_rate(self) -> float:
        """Falls to a floor, not to 0: a run has no known end, and must still learn when it goes on."""
        first, held = self._section.lr * self.budget.lr_share, self._section.lr_hold_share
        fallen = max(self.budget_used - held, 0.0) / (1.0 - held)
        return first * (1.0 - (1.0 - self._section.final_lr_share) * fallen)

    def has_outgrown(self, games: int, wins: int, steps: int) -> bool:
        """Whether starting weights with this eval have nothing to gain from the phase."""
        return False

    def measure_pace(self) -> Pace:
        paces = [
            one._training_pace(SpeedTrial(self.network, one._eval_rules, self.bf16)) for one in self.team
        ]
        scoring = sum(one.seconds_for_games(one.budget.ranking_games) for one in self.team)
        recording = sum(one.seconds_for_games(EVAL_ROLLOUTS, one._eval_rules.max_steps) for one in self.team)
        evaluating = scoring / self.score_every + recording / (1 if self.games_go_ahead else self.score_every)
        return Pace(evaluating + sum(it.round_seconds for it in paces), sum(it.once_seconds for it in paces))

    def seconds_for_games(self, games: int, max_steps: int = MAX_STEPS) -> float:
        """At their longest: every game lasts as long as the teacher's."""
        steps = games * min(self.teacher.usual_steps(self.spec.size), max_steps)
        at_once = min(games, max(EVAL_ROLLOUTS, self.policy.games_at_once(self.spec.size)))
        trial = SpeedTrial(self.network, self._eval_rules, self.bf16)
        return steps * trial.evaluating(self.policy, at_once) if games else 0.0

    def record_games(self, monitor: Monitor, also: Sequence[int] = ()) -> Outcomes:
        """An eval's games that are kept, to be watched, and beside them one for each seed of `also`."""
        seeds = [*eval_seeds(self.spec.size, self.spec.phase, self.counters.episode), *also]
        return play_games(self.policy, self._eval_rules, seeds, record=EVAL_ROLLOUTS, monitor=monitor)

    def evaluate(self, monitor: Monitor, recorded: Outcomes | None = None) -> Evaluation:
        """It goes on after a stop. `recorded` is what `record_games` gave for these weights, if anything."""
        *others, (recorded, own) = (
            one._play(monitor, recorded if one is self else None) for one in self.team
        )
        summary = pooled([*(summary for _, summary in others), own])
        return Evaluation(recorded.recorded, summary, self.counters.env_steps)

    def _play(self, monitor: Monitor, recorded: Outcomes | None) -> tuple[Outcomes, EvalSummary]:
        """The recorded games on this learner's own board, and a score from games that no step cap cut."""
        seeds, ranked = ranking_seeds(self.spec.size, self.budget.ranking_games), None
        if recorded is None and self._records_whole_games:  # one batch is quicker than two
            both = self.record_games(monitor, also=seeds)
            recorded, ranked = both.part(slice(EVAL_ROLLOUTS)), both.part(slice(EVAL_ROLLOUTS, None))
        recorded = recorded or self.record_games(monitor)
        if not seeds:
            ranked = recorded
        elif ranked is None or STEP_CAP in ranked.endings:
            rules = self.policy.whole_game_rules(self.spec.size)._replace(capped=False)
            ranked = play_games(self.policy, rules, seeds, monitor=monitor)
        return recorded, self._with_openings(summarize(ranked), monitor)

    def _with_openings(self, summary: EvalSummary, monitor: Monitor) -> EvalSummary:
        size, openings = self.spec.size, self.spec.settings.snake.ranking_openings
        if summary.wins < summary.games or not openings:  # they only decide between checkpoints that tie
            return summary
        failed = failed_openings(self.policy, size, opening_seeds(size, openings), monitor)
        return replace(summary, openings=openings, openings_failed=failed)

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
