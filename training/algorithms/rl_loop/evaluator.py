"""Scores the bare policy: on new games, on held-out ones against the best, and for the report."""

from dataclasses import asdict, replace

import numpy as np
from torch import nn

from rollouts.game.seeds import Purpose, draw_seeds, fixed_seeds
from stages.formats.rl_loop import LoopMetrics
from training.algorithms.rl_loop.envs.base import Ints, Positions, joined
from training.algorithms.rl_loop.optimizer import sample_positions
from training.algorithms.rl_loop.playing import CellCounter, Results, bare
from training.algorithms.rl_loop.questions import Findings, Question
from training.algorithms.rl_loop.ranking import HeldOut, Verdict
from training.algorithms.rl_loop.state import TrainerState
from training.evaluation.intervals import mean_interval
from training.evaluation.scoring import reporting_seeds

ANCHORS_PER_EVAL = 16  # batches of ordinary positions
STABILITY_SAMPLES = 1024
GAINS = {"return": "It earns a higher return", "cells": "It gets further"}


class Evaluator:
    def __init__(self, state: TrainerState) -> None:
        self._state = state
        self._reference: tuple[Positions, Ints] | None = None  # positions, and the moves at the last eval

    def snapshot(self) -> tuple[list[list[int]], list[int]] | None:
        if self._reference is None:
            return None
        positions, moves = self._reference
        return [positions.pack(index) for index in range(len(positions))], moves.tolist()

    def restore(self, state: tuple[list[list[int]], list[int]] | None) -> None:
        if state:
            packed, moves = state
            self._reference = joined([self._state.environment.unpack(one) for one in packed]), np.array(moves)

    def evaluate(self) -> LoopMetrics:
        """One line of the metrics."""
        state, counters = self._state, self._state.counters
        stability = self._stability()
        results = self._survey()
        wins, games = int(results.succeeded.sum()), len(results.succeeded)
        counters.unchallenged = [counters.unchallenged[0] + wins, counters.unchallenged[1] + games]
        counters.evals_since_gain += 1
        counters.add_endings(results)
        verdict = self.challenge() if self._has_leapt(results) or self._deserves_a_challenge() else None
        return LoopMetrics(
            episode=counters.episode,
            avg_reward=counters.avg_reward,
            reward_parts=counters.reward_parts,
            success_rate=wins / games,
            mean_return=float(results.returns.mean()),
            mean_steps=float(results.steps.mean()),
            exploration_rate=state.settings.exploration.epsilon(counters.episode),
            policy_stability=stability,
            best_success_rate=state.best.success_rate,
            comparison=asdict(verdict) if verdict else None,
        )

    def _stability(self) -> float | None:
        """The share of the last eval's positions in which the policy still makes the same move."""
        if self._reference is None:
            return None
        positions, moves = self._reference
        player = self._state.agent.player(self._state.optimizer.target)
        return float((player(positions).argmax(1) == moves).mean())

    def _survey(self) -> Results:
        """Play new games. Their positions anchor the policy, and the lost ones await their reflection."""
        state, count = self._state, self._state.effort.eval_games
        runner = state.runner(state.optimizer.target)
        ids = [f"eval-{state.counters.episode}-{n + 1}" for n in range(count)]
        results, games = runner.record(state.environment.start(draw_seeds(state.random, count)), bare, ids)
        won = [game for game in games if game.succeeded and not state.environment.starts_untrained]
        positions = sample_positions(won or games, ANCHORS_PER_EVAL * state.effort.anchor_batch, state.random)
        state.optimizer.ordinary.add(positions.observe())
        reference = positions.keep(state.random.permutation(len(positions))[:STABILITY_SAMPLES])
        self._reference = reference, runner.player(reference).argmax(axis=1)
        state.unexplained = [game for game in games if not game.succeeded]
        records = state.trajectory_records(games, results)
        state.store.append("trajectories", (record for record in records if not record["succeeded"]))
        return results

    def _has_leapt(self, results: Results) -> bool:
        """Whether this eval alone is clearly above the best. A new policy may soon lose such a gain again."""
        if not self._state.environment.ranks_progress:
            return False
        interval = mean_interval(results.succeeded)
        return interval is not None and interval[0] > (self._state.best.success_rate or 0.0)

    def _deserves_a_challenge(self) -> bool:
        """Held-out games are dear, so they wait until as many eval games have been played, and gone well."""
        state = self._state
        wins, games = state.counters.unchallenged
        if games < state.effort.held_out_games:
            return False
        state.counters.unchallenged = [0, 0]
        to_beat = state.best.success_rate or 0.0
        return wins / games >= to_beat - (to_beat * (1 - to_beat) / games) ** 0.5

    def challenge(self, *, renews_patience: bool = True) -> Verdict | None:
        """Compare the policy with the best on the held-out games, unless it has not changed since."""
        state, counters = self._state, self._state.counters
        if counters.challenged_at == counters.episode:
            return None
        verdict = state.best.challenge(
            state.optimizer.target, self._held_out(state.optimizer.target), counters.episode
        )
        counters.challenged_at, counters.unchallenged = counters.episode, [0, 0]
        answer = f"It succeeds in {verdict.wins} of {verdict.games}, and the best in {verdict.best_wins}"
        if verdict.replaces and verdict.decided_by in GAINS:
            answer += f". {GAINS[verdict.decided_by]}"
        answer += ": it is the new best." if verdict.replaces else ": the best stays."
        question = "Does the policy now beat the best on the held-out games?"
        asked = Question("held_out", question, asdict(verdict), "It does.", answer, verdict.replaces)
        state.write_findings(Findings([asked]))
        if renews_patience and verdict.replaces and verdict.wins > verdict.best_wins:
            counters.evals_since_gain = 0
        return verdict

    def score_the_start(self) -> None:
        state, counters = self._state, self._state.counters
        if not len(state.best.scores):
            state.best.held_out = self._held_out(state.best.network)
        if counters.success_rate_before is None:
            counters.success_rate_before, counters.return_before = self.report(state.agent.network)

    def score_the_best(self) -> None:
        best, counters = self._state.best, self._state.counters
        if counters.reported_best != best.episode:
            before = counters.success_rate_before, counters.return_before
            after = self.report(best.network) if best.episode else before
            (counters.success_rate_after, counters.return_after), counters.reported_best = after, best.episode

    def _held_out(self, network: nn.Module) -> HeldOut:
        state = self._state
        seeds = np.array(fixed_seeds(Purpose.HELD_OUT, state.effort.held_out_games, state.seed))
        cells, ranks_progress = CellCounter(len(seeds)), state.environment.ranks_progress
        results = state.runner(network).play(
            state.environment.start(seeds), cells if ranks_progress else bare
        )
        scores = results.succeeded + results.attainment / 2
        return HeldOut(scores, {"return": results.returns, "cells": cells.counts()} if ranks_progress else {})

    @property
    def reporting_games(self) -> int:
        return 2 * self._state.effort.held_out_games

    def report(self, network: nn.Module) -> tuple[float, float]:
        """The success rate and the mean return on games that nothing was learned or chosen by."""
        state = self._state
        seeds = np.array(reporting_seeds(state.seed, self.reporting_games, state.agent.learned_seeds))
        runner = replace(state.runner(network), environment=state.environment.referee)
        results = runner.play(runner.environment.start(seeds))
        return float(results.succeeded.mean()), float(results.returns.mean())
