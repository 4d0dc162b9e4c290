"""The RL Loop's trainer."""

import copy
import logging
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from stages.errors import BadParameter
from training.evolve.config import check_enabled
from training.evolve.curves import Curves
from training.evolve.episodes import EpisodeResult, run_wave
from training.evolve.evals import Examiner
from training.evolve.settings import LoopSettings
from training.evolve.store import Store
from training.evolve.subjects import GymSubject, SnakeSubject, Subject
from training.evolve.workshop import Workshop
from training.evolve.worlds.base import Positions
from training.evolve.worlds.copied import Env
from training.evolve.worlds.opening import open_environment
from training.evolve.worlds.success import SuccessTest
from training.learners.contracts import Monitor, Unwatched
from training.learners.progress import Stopped

logger = logging.getLogger(__name__)

WAVE = 50  # episodes played side by side, with one policy

Ending = Literal["max_episodes", "solved", "stop"]


class AgentTrainer:
    """Trains a Snake checkpoint (`policy`) or a new policy for a Gymnasium environment (`env`).

    Everything is kept in the folder `storage`. If that holds a saved run, the trainer goes on with it.
    """

    def __init__(
        self,
        storage: str | PathLike[str],
        *,
        policy: str | PathLike[str] | None = None,
        env: str | Env | None = None,
        settings: LoopSettings | None = None,
        seed: int = 0,
        success: SuccessTest | None = None,
    ) -> None:
        self.settings = settings or LoopSettings()
        check_enabled(self.settings)
        self._store = Store(Path(storage))
        subject = _open_subject(policy, env, self.settings, seed, success)
        self._shop = Workshop(subject, self.settings, seed, self._store)
        self._examiner = Examiner(self._shop)
        self._curves = Curves(self._store.files.tensorboard)
        self._resume()

    def _resume(self) -> None:
        state, name = self._store.read_state(), self._shop.world.name
        if state and state.get("world") != name:
            message = f"{self._store.files.root} holds a run on {state.get('world')}, not on {name}."
            raise BadParameter("bad_storage", message)
        try:
            if state:
                self._shop.restore(state)
            self._store.drop_unsaved(state)
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise self._store.damaged() from error

    @property
    def episode(self) -> int:
        return self._shop.ledger.episode

    def train_episode(self, task: int | None = None) -> EpisodeResult:
        """Play, question and learn from one episode. A `task` is its seed; else the answers choose."""
        if task is not None and not (isinstance(task, int | np.integer) and 0 <= task < 2**63):
            raise BadParameter("bad_seed", f"A task is a seed, a whole number from 0, not {task!r}.")
        self._begin()
        if task is None:
            return self._wave(*self._shop.hard.starts(1, self._shop.random))[0]
        return self._wave(self._shop.world.start(np.array([task])), [None])[0]

    def train(self, monitor: Monitor | None = None) -> Ending:
        """Train until the last episode, until nothing is left to cure, or until the monitor says stop."""
        self._shop.monitor = monitor or Unwatched()
        try:
            self._begin()
            while (ending := self._ending()) is None:
                self._shop.monitor.report("collecting", self.episode, self.settings.training.max_episodes)
                self._wave(*self._shop.hard.starts(self._wave_size(), self._shop.random))
        except Stopped:
            ending = "stop"
        finally:
            self._shop.monitor = Unwatched()
        self.save()
        return ending

    def conclude(self, monitor: Monitor | None = None) -> None:
        """Give the policy a last comparison with the best, and score the best on unseen games."""
        self._shop.monitor = monitor or Unwatched()
        try:
            self._examiner.score_the_start()
            self._examiner.challenge()
            self._examiner.score_the_best()
        except Stopped:
            logger.info("The last comparison was skipped.")
        finally:
            self._shop.monitor = Unwatched()
        self.save()

    def get_stats(self) -> dict[str, Any]:
        """`success_rate` is the bare policy's, in the last eval."""
        ledger, best = self._shop.ledger, self._shop.best
        reported = ledger.success_rate_after if ledger.reported_best == best.episode else None
        return {
            "world": self._shop.world.name,
            "episodes": ledger.episode,
            "ended_by": self._ending() if reported is not None else None,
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
        network = self._shop.best.network if which == "best" else self._shop.optimizer.target
        return self._shop.subject.policy(copy.deepcopy(network))

    def greedy_actions(self) -> list[int] | None:
        """The best policy's action in each state, where observations are discrete."""
        return self._shop.subject.greedy_actions(self._shop.best.network)

    def save(self) -> None:
        shop = self._shop
        # The state goes first: it holds both policies, so no later failure can lose either.
        self._store.write_state(shop.snapshot())
        self._store.write_policy("latest", shop.subject.describe(shop.optimizer.target))
        self._store.write_policy("best", shop.subject.describe(shop.best.network))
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
        return results

    def _evaluate(self) -> None:
        self._shop.ledger.last_eval = metrics = self._examiner.evaluate()
        self._store.append("metrics", [metrics])
        self._curves.add(metrics)
        self._store.write_stats(self.get_stats())


def _open_subject(
    policy: str | PathLike[str] | None,
    env: str | Env | None,
    settings: LoopSettings,
    seed: int,
    success: SuccessTest | None,
) -> Subject:
    if policy is not None and env is None:
        return SnakeSubject(policy)
    if env is not None and policy is None:
        return GymSubject(open_environment(env, settings.environment, success), seed)
    raise BadParameter("bad_parameter", "Give either a Snake checkpoint or a Gymnasium environment.")
