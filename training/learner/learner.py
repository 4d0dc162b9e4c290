"""A network and the algorithm that trains it, with the counters, evals and checkpoints that a run needs."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from rollouts.game.playing import Outcomes
from training.algorithms.base import Algorithm, Setup
from training.algorithms.round_log import RoundLog, Tally, TeacherBatch
from training.algorithms.timing import Pace, SpeedTrial
from training.evaluation.scoring import pooled
from training.kernels.cores import sharing_batches
from training.learner.evals import Evaluator
from training.learner.spec import Counters, EpisodeMetrics, Evaluation, RunSpec
from training.monitoring import Monitor, Stopped
from training.policies.checkpoints import Checkpoint, copy_to_cpu, describe
from training.policies.critic import StoredCritic
from training.policies.networks.base import Shardable
from training.scores import EVAL_ROLLOUTS
from training.settings.plugged import algorithm_label

OUTGROWN_WIN_RATE = 0.75

Report = Callable[[TeacherBatch | EpisodeMetrics], object]


class Learner:
    """Of the `setups`, one for each board, the last is the stage's own."""

    def __init__(self, spec: RunSpec, setups: Sequence[Setup], algorithm: Algorithm) -> None:
        snake, section = spec.settings.snake, spec.settings.of(spec.phase)
        self.spec, self.algorithm, self._own, self.counters = spec, algorithm, setups[-1], Counters()
        self.network, self.device_name = self._own.network, self._own.network.device.type
        self.policy = self._own.policy
        self.budget_rounds = int(section.budget_rounds)
        self.score_every = int(snake.score_every) if snake.ranking_games else 1
        games, openings = int(snake.ranking_games), snake.ranking_openings
        self.evaluators = [
            Evaluator(
                self.policy,
                spec.phase,
                setup.rules(section.eval_max_steps),
                games,
                openings,
                setup.teacher.usual_steps(setup.size),
            )
            for setup in setups
        ]

    def train_round(self, monitor: Monitor, report: Report = lambda result: None) -> EpisodeMetrics | None:
        """Report each result as it comes, but return the last episode, whose weights are to be saved.

        It returns soon after a stop, and with None if the weights of the last episode reported still stand.
        """

        def end_episode() -> None:
            if monitor.stop_requested():
                raise WholeEpisode
            report(self._episode(log, is_partial=False))

        def keep(batch: TeacherBatch) -> None:
            if batch.games[0].rules.size == self.spec.size:
                report(replace(batch, episode_start=self.counters.episode + 1))

        log = RoundLog(monitor, end_episode, keep)
        try:
            with sharing_batches(self._most_shards()):
                self.algorithm.train_round(log)
        except Stopped as stop:
            return self._episode(log, not isinstance(stop, WholeEpisode)) if log.tally.updates else None
        self.counters.rounds += 1
        return self._episode(log, is_partial=False)

    def _episode(self, log: RoundLog, is_partial: bool) -> EpisodeMetrics:
        tally, log.tally = log.tally, Tally()
        self.counters.episode += 1
        self.counters.env_steps += tally.steps
        values = {
            f"{self.spec.phase}_loss" if name == "loss" else name: mean
            for name, mean in tally.means().items()
        }
        return EpisodeMetrics(
            self.counters.episode, self.counters.env_steps, tally.samples, is_partial, values
        )

    def _most_shards(self) -> int:
        extractor = self.network.extractor
        if not isinstance(extractor, Shardable) or self.device_name != "cpu" or self._own.bf16:
            return 1
        at_once = min(self.algorithm.batch_size, self._own.micro_batch)
        return at_once // extractor.shard_samples(self.spec.size)

    @property
    def games_go_ahead(self) -> bool:
        """Whether scores are costly and the recorded games are not, so that those should not wait for one."""
        return self.score_every > 1 and not self.evaluators[-1].records_whole_games

    def record_games(self, monitor: Monitor) -> Outcomes:
        return self.evaluators[-1].record(self.counters.episode, monitor)

    def evaluate(self, monitor: Monitor, recorded: Outcomes | None = None) -> Evaluation:
        """It goes on after a stop. `recorded` is what `record_games` gave for these weights, if anything."""
        *others, own = self.evaluators
        summaries = [evaluator.play(self.counters.episode, monitor)[1] for evaluator in others]
        recorded, summary = own.play(self.counters.episode, monitor, recorded)
        return Evaluation(recorded.recorded, pooled([*summaries, summary]), self.counters.env_steps)

    def has_outgrown(self, games: int, wins: int) -> bool:
        """Whether weights with this score can go straight on to PPO. BC would undo what that has taught."""
        spec = self.spec
        if spec.phase != "bc" or not spec.settings.bc.skip_if_outgrown or spec.teacher or spec.demos:
            return False
        return wins >= OUTGROWN_WIN_RATE * games

    def measure_pace(self) -> Pace:
        """That of a round with its share of the evals."""
        trial = SpeedTrial(self.network, self.policy, self._own.bf16)
        pace, evaluating = self.algorithm.pace(trial), 0.0
        for evaluator in self.evaluators:
            recording = evaluator.seconds_for(EVAL_ROLLOUTS, trial, evaluator.rules.max_steps)
            evaluating += recording / (1 if self.games_go_ahead else self.score_every)
            evaluating += evaluator.seconds_for(evaluator.ranking_games, trial) / self.score_every
        return replace(pace, round_seconds=pace.round_seconds + evaluating)

    def seconds_for_games(self, games: int) -> float:
        return self.evaluators[-1].seconds_for(games, SpeedTrial(self.network, self.policy, self._own.bf16))

    def snapshot(self) -> Checkpoint:
        """All that a resume needs, as copies that another thread may write."""
        state = copy_to_cpu(self.algorithm.state_dict() | {"random": self._own.random.bit_generator.state})
        return describe(self.network, self.spec.size, self.policy.rewards, self.policy.learned_seeds) | {
            **self._values(state),
            "phase": self.spec.phase,
            "algorithm": algorithm_label(self.spec.settings, self.spec.phase),
            "counters": asdict(self.counters),
            "training": state,
        }

    def _values(self, state: dict[str, Any]) -> Checkpoint:
        """What gives values later. The second phase zeroes the value head, so one still at 0 is unused."""
        if self.algorithm.learns_q_values:
            return {"q_values": True}
        if self.spec.phase == "bc" or not self.network.value_head.weight.any():
            return {}
        settings = self.spec.settings
        planner = settings.snake.planner if self.spec.teacher else settings.snake.teacher
        teacher = planner if settings.ppo.privileged_critic else None
        return {"critic": StoredCritic(weights=state.get("critic", {}), teacher=teacher)}

    def restore(self, checkpoint: Checkpoint) -> None:
        # An algorithm may have reset some weights as it was built.
        self.network.load_state_dict(checkpoint["weights"])
        self.counters = Counters(**checkpoint["counters"])
        self._own.random.bit_generator.state = checkpoint["training"]["random"]
        self.algorithm.load_state_dict(checkpoint["training"])


class WholeEpisode(Stopped):
    """A stop that came just as an episode ended."""
