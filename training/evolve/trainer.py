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
from training.evolve.config import check_enabled
from training.evolve.curves import Curves
from training.evolve.episodes import EpisodeResult, run_wave
from training.evolve.evals import Examiner
from training.evolve.settings import LoopSettings
from training.evolve.store import Store
from training.evolve.terms import Terms, check_seed
from training.evolve.workshop import Workshop
from training.evolve.worlds.base import Positions
from training.evolve.worlds.copied import Env
from training.evolve.worlds.success import SuccessTest
from training.learners.contracts import Monitor, Unwatched
from training.learners.progress import Stopped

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
        self._terms, state = Terms(policy, env, settings, seed, success), self._store.read_state()
        if state:
            with self._store.decoding():
                self._terms = self._terms.completed_by(state, self._store.files)
        self.settings = self._terms.settings_or_default
        check_enabled(self.settings)
        subject = self._terms.open_subject()
        self._shop = Workshop(subject, self.settings, self._terms.seed_or_default, self._store)
        self._examiner = Examiner(self._shop)
        self._curves = Curves(self._store.files.tensorboard)
        if state:
            self._resume(state)

    def _resume(self, state: dict[str, Any]) -> None:
        shop, holds = self._shop, f"{self._store.files.root} holds a run"
        if state.get("world") != shop.world.name:
            raise BadParameter("bad_storage", f"{holds} on {state.get('world')}, not on {shop.world.name}.")
        with self._store.decoding():
            shop.restore(state)
            self._examiner.restore(state.get("reference"))
            self._store.rewind_to(state)
        if (games := len(shop.best.scores)) not in (0, shop.effort.held_out_games):
            message = f"{holds} whose best was scored on {games} games: effort.held_out_games cannot change."
            raise BadParameter("bad_storage", message)

    @property
    def episode(self) -> int:
        return self._shop.ledger.episode

    def train_episode(self, task: int | None = None) -> EpisodeResult:
        """Play, question and learn from one episode. A `task` is its seed; else the answers choose."""
        check_seed(task, "task")
        self._begin()
        if task is None:
            return self._wave(*self._shop.hard.starts(1, self._shop.random))[0]
        return self._wave(self._shop.world.start(np.array([task])), [None])[0]

    def train(self, monitor: Monitor | None = None) -> Ending:
        """Train until the last episode, until nothing is left to cure, or until the monitor says stop."""
        with self._watched_then_saved(monitor):
            self._begin()
            while self._ending() is None:
                self._shop.monitor.report("collecting", self.episode, self.settings.training.max_episodes)
                self._wave(*self._shop.hard.starts(self._wave_size(), self._shop.random))
        return self._ending() or "stop"

    def conclude(self, monitor: Monitor | None = None) -> None:
        """Give the policy a last comparison with the best, and score the best on unseen games."""
        with self._watched_then_saved(monitor):
            self._examiner.score_the_start()
            self._examiner.challenge(renews_patience=self._ending() is None)
            self._examiner.score_the_best()
        if not self._concluded:
            logger.info("The last comparison was skipped.")

    @contextmanager
    def _watched_then_saved(self, monitor: Monitor | None) -> Iterator[None]:
        self._shop.monitor = monitor or Unwatched()
        try:
            with suppress(Stopped):
                yield
        finally:
            self._shop.monitor = Unwatched()
        self.save()

    @property
    def _concluded(self) -> bool:
        ledger = self._shop.ledger
        return (ledger.challenged_at, ledger.reported_best) == (ledger.episode, self._shop.best.episode)

    def get_stats(self) -> dict[str, Any]:
        """`success_rate` is the bare policy's, in the last eval."""
        ledger, best = self._shop.ledger, self._shop.best
        reported = ledger.success_rate_after if ledger.reported_best == best.episode else None
        return {
            "world": self._shop.world.name,
            "episodes": ledger.episode,
            "ended_by": self._ending() if self._concluded else None,
            "avg_reward": ledger.avg_reward,
            "reward_parts": ledger.reward_parts,
            "success_rate": ledger.last_eval.get("success_rate"),
            "exploration_rate": self.settings.exploration.epsilon(ledger.episode),
            "policy_stability": ledger.last_eval.get("policy_stability"),
            "questions": ledger.questions,
            "attributions": ledger.attributions,
            "best_episode": best.episode,
            "best_held_out_rate": best.success_rate,
            "unseen_games": self._examiner.reporting_games,
            "unseen_rate_before": ledger.success_rate_before,
            "unseen_rate": reported,
        }

    def get_policy(self, which: Literal["best", "latest"] = "best") -> Any:
        """A copy of the policy, whose `act` takes a list of Snake states or of observations."""
        networks = self._networks()
        if which not in networks:
            raise BadParameter("bad_parameter", f"A policy is `best` or `latest`, not {which!r}.")
        return self._shop.subject.policy(copy.deepcopy(networks[which]))

    def _networks(self) -> dict[str, nn.Module]:
        return {"latest": self._shop.optimizer.target, "best": self._shop.best.network}

    def greedy_actions(self) -> list[int] | None:
        """The best policy's action in each state, where observations are discrete."""
        return self._shop.subject.greedy_actions(self._shop.best.network)

    def save(self) -> None:
        own = {"terms": self._terms.snapshot(), "reference": self._examiner.snapshot()}
        # The state goes first: it holds both policies, so no later failure can lose either.
        self._store.write_state(self._shop.snapshot() | own)
        for which, network in self._networks().items():
            self._store.write_policy(which, self._shop.subject.describe(network))
        self._store.write_stats(self.get_stats())

    def _begin(self) -> None:
        if not self._shop.ledger.last_eval:
            self._shop.monitor.report("evaluating", 0, self.settings.training.max_episodes)
            self._examiner.score_the_start()
            self._evaluate()
            self.save()

    def _ending(self) -> Ending | None:
        shop, training = self._shop, self.settings.training
        if self.episode >= training.max_episodes:
            return "max_episodes"
        at_target = (shop.best.success_rate or 0.0) >= shop.effort.target_success
        return "solved" if at_target and shop.ledger.evals_since_gain >= training.patience else None

    def _wave_size(self) -> int:
        training = self.settings.training
        until_due = (
            every - self.episode % every for every in (training.eval_interval, training.save_interval)
        )
        return min(WAVE, training.max_episodes - self.episode, *until_due)

    def _wave(self, starts: Positions, origins: list[str | None]) -> list[EpisodeResult]:
        results, training = run_wave(self._shop, starts, origins), self.settings.training
        if self.episode % training.eval_interval == 0:
            self._shop.monitor.report("evaluating", self.episode, training.max_episodes)
            self._evaluate()
        if self.episode % training.save_interval == 0:
            self.save()
            self._log_progress()
        return results

    def _log_progress(self) -> None:
        ledger = self._shop.ledger
        figures = ledger.episode, ledger.avg_reward, 100 * ledger.last_eval["success_rate"]
        logger.info("Episode %d: average reward %.2f; the last eval succeeded in %.0f%%.", *figures)

    def _evaluate(self) -> None:
        self._shop.ledger.last_eval = metrics = self._examiner.evaluate()
        self._store.append("metrics", [metrics])
        self._curves.add(metrics)
        self._store.write_stats(self.get_stats())
