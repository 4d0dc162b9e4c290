"""Scores the bare policy: on new games, on held-out ones against the best, and for the report."""

import logging
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from torch import nn

from rollouts.game.seeds import Purpose, draw_seeds, fixed_seeds
from training.evolve.judge import Verdict, scores
from training.evolve.lessons import sample_positions
from training.evolve.questions import Findings, Question
from training.evolve.reward import Results
from training.evolve.selectors import bare
from training.evolve.workshop import Workshop
from training.evolve.worlds.base import Ints, Positions, joined
from training.learners.seeds import reporting_seeds

logger = logging.getLogger(__name__)

ANCHORS_PER_EVAL = 16  # batches of ordinary positions
STABILITY_SAMPLES = 1024


class Examiner:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._reference: tuple[Positions, Ints] | None = None  # positions, and the moves at the last eval

    def snapshot(self) -> tuple[list[list[int]], list[int]] | None:
        if self._reference is None:
            return None
        positions, moves = self._reference
        return [positions.pack(index) for index in range(len(positions))], moves.tolist()

    def restore(self, state: tuple[list[list[int]], list[int]] | None) -> None:
        if state:
            packed, moves = state
            self._reference = joined([self._shop.world.unpack(one) for one in packed]), np.array(moves)

    def evaluate(self) -> dict[str, Any]:
        """One line of the metrics."""
        shop, ledger = self._shop, self._shop.ledger
        stability = self._stability()
        results = self._survey()
        wins, games = int(results.succeeded.sum()), len(results.succeeded)
        ledger.unchallenged = [ledger.unchallenged[0] + wins, ledger.unchallenged[1] + games]
        ledger.evals_since_gain += 1
        verdict = self.challenge() if self._deserves_a_challenge() else None
        return {
            "episode": ledger.episode,
            "avg_reward": ledger.avg_reward,
            "reward_parts": ledger.reward_parts,
            "success_rate": wins / games,
            "exploration_rate": shop.settings.exploration.epsilon(ledger.episode),
            "policy_stability": stability,
            "best_success_rate": shop.best.success_rate,
            "comparison": asdict(verdict) if verdict else None,
        }

    def _stability(self) -> float | None:
        """The share of the last eval's positions in which the policy still makes the same move."""
        if self._reference is None:
            return None
        positions, moves = self._reference
        return float(
            (self._shop.subject.player(self._shop.optimizer.target)(positions).argmax(1) == moves).mean()
        )

    def _survey(self) -> Results:
        """Play new games. Their positions anchor the policy, and the lost ones await their reflection."""
        shop, count = self._shop, self._shop.effort.eval_games
        arena, ids = (
            shop.arena(shop.optimizer.target),
            [f"eval-{shop.ledger.episode}-{n + 1}" for n in range(count)],
        )
        results, games = arena.record(shop.world.start(draw_seeds(shop.random, count)), bare, ids)
        won = [game for game in games if game.succeeded and not shop.world.starts_untrained]
        positions = sample_positions(won or games, ANCHORS_PER_EVAL * shop.effort.anchor_batch, shop.random)
        shop.optimizer.ordinary.add(positions.observe())
        reference = positions.keep(shop.random.permutation(len(positions))[:STABILITY_SAMPLES])
        self._reference = reference, arena.player(reference).argmax(axis=1)
        shop.unexplained = [game for game in games if not game.succeeded]
        records = shop.trajectory_records(games, results)
        shop.store.append("trajectories", (record for record in records if not record["succeeded"]))
        return results

    def _deserves_a_challenge(self) -> bool:
        """Held-out games are dear, so they wait until as many eval games have been played, and gone well."""
        shop = self._shop
        wins, games = shop.ledger.unchallenged
        if games < shop.effort.held_out_games:
            return False
        shop.ledger.unchallenged = [0, 0]
        to_beat = shop.best.success_rate or 0.0
        return wins / games >= to_beat - (to_beat * (1 - to_beat) / games) ** 0.5

    def challenge(self, *, renews_patience: bool = True) -> Verdict | None:
        """Compare the policy with the best on the held-out games, unless it has not changed since."""
        shop, ledger = self._shop, self._shop.ledger
        if ledger.challenged_at == ledger.episode:
            return None
        verdict = shop.best.challenge(
            shop.optimizer.target, self._held_out(shop.optimizer.target), ledger.episode
        )
        ledger.challenged_at, ledger.unchallenged = ledger.episode, [0, 0]
        answer = f"It succeeds in {verdict.wins} of {verdict.games}, and the best in {verdict.best_wins}"
        answer += ": it is the new best." if verdict.replaces else ": the best stays."
        question = "Does the policy now beat the best on the held-out games?"
        asked = Question("held_out", question, asdict(verdict), "It does.", answer, verdict.replaces)
        shop.write_findings(Findings([asked]))
        if renews_patience and verdict.replaces and verdict.wins > verdict.best_wins:
            ledger.evals_since_gain = 0
        if verdict.replaces:
            logger.info(
                "Episode %d: a new best, with %d of %d held-out games.",
                ledger.episode,
                verdict.wins,
                verdict.games,
            )
        return verdict

    def score_the_start(self) -> None:
        shop = self._shop
        if not len(shop.best.scores):
            shop.best.scores = scores(self._held_out(shop.best.network))
        if shop.ledger.success_rate_before is None:
            shop.ledger.success_rate_before = self.report(shop.subject.network)

    def score_the_best(self) -> None:
        best, ledger = self._shop.best, self._shop.ledger
        if ledger.reported_best != best.episode:
            rate = self.report(best.network) if best.episode else ledger.success_rate_before
            ledger.success_rate_after, ledger.reported_best = rate, best.episode

    def _held_out(self, network: nn.Module) -> Results:
        shop = self._shop
        seeds = np.array(fixed_seeds(Purpose.HELD_OUT, shop.effort.held_out_games, shop.seed))
        return shop.arena(network).play(shop.world.start(seeds))

    @property
    def reporting_games(self) -> int:
        return 2 * self._shop.effort.held_out_games

    def report(self, network: nn.Module) -> float:
        """The success rate on games that nothing was learned or chosen by."""
        shop, seeds = self._shop, np.array(reporting_seeds(self._shop.seed, self.reporting_games))
        arena = replace(shop.arena(network), world=shop.world.referee)
        return float(arena.play(arena.world.start(seeds)).succeeded.mean())
