"""The RL Loop's trainer."""

import copy
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from torch import nn

from stages.errors import BadParameter
from stages.formats.rl_loop import LoopStats
from stages.storage import migrations, records
from training.algorithms.rl_loop.envs.gym import Env
from training.algorithms.rl_loop.envs.success import SuccessTest
from training.algorithms.rl_loop.episodes import EpisodeResult, Starts, choose_starts, run_wave
from training.algorithms.rl_loop.evaluator import Evaluator
from training.algorithms.rl_loop.state import Store, TrainerState
from training.algorithms.rl_loop.task import Task, check_seed
from training.monitoring import Monitor, Stopped, Unwatched
from training.policies.checkpoints import save_tensors
from training.settings.rl_loop import LoopSettings, check_enabled

logger = logging.getLogger(__name__)

WAVE = 50  # episodes played side by side, with one policy

Ending = Literal["max_episodes", "solved", "stop"]


class AgentTrainer:
    """Trains a Snake checkpoint (`policy`) or a new policy for a Gymnasium environment (`env`).

    Everything is kept in the folder `storage`. If that holds a saved run, the trainer goes on with it,
    and takes from it whatever is not given here. Nothing is written until it trains or saves.
    """

    def __init__(
        self,
        storage: str | PathLike[str],
        *,
        policy: str | PathLike[str] | None = None,
        env: str | Env | None = None,
        settings: LoopSettings | None = None,
        seed: int | None = None,
        success: SuccessTest | None = None,
    ) -> None:
        check_seed(seed, "seed")
        self._store = Store(Path(storage))
        self._task, saved = Task(policy, env, settings, seed, success), self._store.read_state()
        if saved:
            saved = migrations.loop_state(saved, self._task.seed_or_default)
            with self._store.decoding():
                self._task = self._task.completed_by(saved, self._store.folder)
        self.settings = self._task.settings_or_default
        check_enabled(self.settings)
        agent = self._task.open_agent()
        self._state = TrainerState(agent, self.settings, self._task.seed_or_default, self._store)
        self._evaluator = Evaluator(self._state)
        if saved:
            self._resume(saved)
        self._saved_episode, self._has_warned = self.episode, False

    def _resume(self, saved: dict[str, Any]) -> None:
        state, holds = self._state, f"{self._store.folder.root} holds a run"
        if saved.get("world") != state.environment.name:
            raise BadParameter(
                "bad_storage", f"{holds} on {saved.get('world')}, not on {state.environment.name}."
            )
        with self._store.decoding():
            state.restore(saved)
            self._evaluator.restore(saved["reference"])
            self._store.rewind_to(saved)
        if (games := len(state.best.scores)) not in (0, state.effort.held_out_games):
            message = f"{holds} whose best was scored on {games} games: effort.held_out_games cannot change."
            raise BadParameter("bad_storage", message)

    @property
    def episode(self) -> int:
        return self._state.counters.episode

    def train_episode(self, task: int | None = None) -> EpisodeResult:
        """Play, question and learn from one episode. A `task` is its seed; else the answers choose."""
        check_seed(task, "task")
        self._begin()
        if task is None:
            return self._wave(choose_starts(self._state, 1))[0]
        return self._wave(Starts(self._state.environment.start(np.array([task])), [None]))[0]

    def train(self, monitor: Monitor | None = None) -> Ending:
        """Train until the last episode, until nothing is left to cure, or until the monitor says stop."""
        with self._watched_then_saved(monitor):
            self._begin()
            while self._ending() is None:
                self._state.monitor.report("collecting", self.episode, self.settings.training.max_episodes)
                self._wave(choose_starts(self._state, self._wave_size()))
        return self._ending() or "stop"

    def conclude(self, monitor: Monitor | None = None) -> None:
        """Give the policy a last comparison with the best, and score the best on unseen games."""
        with self._watched_then_saved(monitor):
            self._evaluator.score_the_start()
            self._evaluator.challenge(renews_patience=self._ending() is None)
            self._evaluator.score_the_best()
        if not self._concluded:
            logger.info("The last comparison was skipped.")

    @contextmanager
    def _watched_then_saved(self, monitor: Monitor | None) -> Iterator[None]:
        self._state.monitor = monitor or Unwatched()
        try:
            with suppress(Stopped):
                yield
        finally:
            self._state.monitor = Unwatched()
        self.save()

    @property
    def _concluded(self) -> bool:
        counters = self._state.counters
        return (
            counters.challenged_at == counters.episode and counters.reported_best == self._state.best.episode
        )

    def get_stats(self) -> dict[str, Any]:
        """`success_rate` is the bare policy's, in the last eval."""
        return self._stats().model_dump()

    def _stats(self) -> LoopStats:
        counters, best, success = self._state.counters, self._state.best, self._state.environment.success
        is_reported = counters.reported_best == best.episode
        return LoopStats(
            world=self._state.environment.name,
            episodes=counters.episode,
            saved_episodes=self._saved_episode,
            ended_by=self._ending() if self._concluded else None,
            avg_reward=counters.avg_reward,
            reward_parts=counters.reward_parts,
            eval_episode=counters.last_eval.get("episode"),
            success_rate=counters.last_eval.get("success_rate"),
            exploration_rate=self.settings.exploration.epsilon(counters.episode),
            policy_stability=counters.last_eval.get("policy_stability"),
            questions=counters.questions,
            attributions=counters.attributions,
            best_episode=best.episode,
            best_held_out_rate=best.success_rate,
            unseen_games=self._evaluator.reporting_games,
            unseen_rate_before=counters.success_rate_before,
            unseen_rate=counters.success_rate_after if is_reported else None,
            mean_return=counters.last_eval.get("mean_return"),
            unseen_return_before=counters.return_before,
            unseen_return=counters.return_after if is_reported else None,
            success_test=success.name if success else None,
            doubtful_endings=self._state.doubtful_endings,
        )

    def get_policy(self, which: Literal["best", "latest"] = "best") -> Any:
        """A copy of the policy, whose `act` takes a list of Snake states or of observations."""
        networks = self._networks()
        if which not in networks:
            raise BadParameter("bad_parameter", f"A policy is `best` or `latest`, not {which!r}.")
        return self._state.agent.policy(copy.deepcopy(networks[which]))

    def _networks(self) -> dict[str, nn.Module]:
        return {"latest": self._state.optimizer.target, "best": self._state.best.network}

    def greedy_actions(self) -> list[int] | None:
        """The best policy's action in each state, where observations are discrete."""
        return self._state.agent.greedy_actions(self._state.best.network)

    def save(self) -> None:
        state, folder, best = self._state, self._store.folder, self._state.best
        own = {"terms": self._task.snapshot(), "reference": self._evaluator.snapshot()}
        # The state goes first: it holds both policies, so no later failure can lose either.
        self._store.write_state(state.snapshot() | own)
        score = {"games": len(best.scores), "wins": int((best.scores >= 1).sum())} if len(best.scores) else {}
        facts = {"latest": {"episode": self.episode}, "best": {"episode": best.episode, **score}}
        for which, network in self._networks().items():
            save_tensors(folder.policy(which), state.agent.describe(network) | facts[which])
        is_new, self._saved_episode = best.episode > self._saved_episode, self.episode
        records.write(folder.stats, self._stats())
        if is_new:
            logger.info(
                "The policy of episode %d is the new best: it succeeds in %d of %d held-out games.",
                best.episode,
                score["wins"],
                score["games"],
            )

    def _begin(self) -> None:
        if not self._state.counters.last_eval:
            self._state.monitor.report("evaluating", 0, self.settings.training.max_episodes)
            self._evaluator.score_the_start()
            self._evaluate()

    def _ending(self) -> Ending | None:
        state, training = self._state, self.settings.training
        if self.episode >= training.max_episodes:
            return "max_episodes"
        at_target = (state.best.success_rate or 0.0) >= state.effort.target_success
        return "solved" if at_target and state.counters.evals_since_gain >= training.patience else None

    def _wave_size(self) -> int:
        training = self.settings.training
        until_due = (
            every - self.episode % every for every in (training.eval_interval, training.save_interval)
        )
        return min(WAVE, training.max_episodes - self.episode, *until_due)

    def _wave(self, starts: Starts) -> list[EpisodeResult]:
        results, training = run_wave(self._state, starts), self.settings.training
        if self.episode % training.eval_interval == 0:
            self._state.monitor.report("evaluating", self.episode, training.max_episodes)
            self._evaluate()
        if self.episode % training.save_interval == 0:
            self.save()
            self._log_standing()
        return results

    def _log_standing(self) -> None:
        """The latest policy may have lost again what the best had gained, so both are given."""
        stats = self._stats()
        logger.info(
            "Episode %d: average reward %.2f in training. The latest policy succeeded in %.0f%% of"
            " its eval at episode %d; the best, of episode %d, in %.0f%% of the held-out games.",
            stats.episodes,
            stats.avg_reward,
            100 * (stats.success_rate or 0.0),
            stats.eval_episode,
            stats.best_episode,
            100 * (stats.best_held_out_rate or 0.0),
        )

    def _evaluate(self) -> None:
        """A new best is on disk before the figures announce it."""
        metrics = self._evaluator.evaluate()
        self._state.counters.last_eval = metrics.model_dump()
        self._store.add_eval(metrics)
        if self.episode and not self._has_warned and (warning := self._stats().warning()):
            self._has_warned = True
            logger.warning("%s", warning)
        if self.episode == self._state.best.episode:
            self.save()
        else:
            records.write(self._store.folder.stats, self._stats())
