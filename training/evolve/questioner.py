"""The self-questioner: poses the three kinds of question, runs them, and acts on the answers."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rollouts.game.seeds import draw_seeds
from training.evolve.attribution import Attribution, attribute, decisive_step, ranked_steps
from training.evolve.counterfactuals import Simulator, Trial
from training.evolve.hard_positions import Hard, HardPositions
from training.evolve.lessons import LEAST_PREFERENCE
from training.evolve.questions import Findings, Question
from training.evolve.search import Trials, search_games
from training.evolve.trajectories import Trajectory
from training.evolve.worlds.base import joined

CURED = 0.8  # a hard position is retired once the bare policy succeeds from it this often
KEPT_ATTRIBUTIONS = 3  # of a lost game


@dataclass
class Questioner:
    """Lasts for one round of questions, during which the policy does not change."""

    simulator: Simulator
    hard: HardPositions
    sharpness: float
    findings: Findings = field(default_factory=Findings)

    def __post_init__(self) -> None:
        self._world, self._random = self.simulator.arena.world, self.simulator.random
        self._attributes = self.simulator.settings.attribution.method == "counterfactual"

    def explore(self, games: list[Trajectory], count: int) -> None:
        """What if another action is taken here? Asked most where the policy doubts, or has seldom been."""
        asked = _doubtful_steps(games, count, self._random)
        if asked and self._attributes:
            trials = iter(self.simulator.trials(joined([game.at(steps) for game, steps in asked])))
            for game, steps in asked:
                for step in steps:
                    self._answer_exploration(game, step, next(trials))

    def _answer_exploration(self, game: Trajectory, step: int, trial: Trial) -> None:
        found = attribute(self._world, game, step, trial)
        better = -found.contribution * found.confidence * self.sharpness >= LEAST_PREFERENCE
        move, expected = self._move(found), "No other action does better."
        question = f"What if step {step} had not been {move['action']}?"
        answer = f"{move['alternative'].capitalize()} does better. {found.reason}" if better else expected
        context = {"trajectory": game.id, "step": step}
        self._note(Question("what_if", question, context, expected, answer, not better, move))
        self.findings.attributions.append(found)
        if self._teaches(game, step):
            self.findings.trials.append(trial)
            if better:
                self.hard.to_practise.append(Hard(trial.position, found.action_id))

    def verify(self, count: int) -> None:
        """Does the policy still win from these hard positions? Those it loses from are practised again."""
        due, samples = self.hard.due(count), self.simulator.settings.attribution.sample_size
        if not due:
            return
        copies = joined([hard.position for hard in due]).copies(np.arange(len(due)).repeat(samples))
        copies.reseed(draw_seeds(self._random, len(copies)))
        results = self.simulator.arena.play(copies, limit=self.simulator.horizon)
        rates = results.succeeded.reshape(-1, samples).mean(axis=1)
        failed = [hard for hard, rate in zip(due, rates, strict=True) if rate < CURED]
        question = f"Does the policy now succeed from these {len(due)} hard positions?"
        cured = len(due) - len(failed)
        context = {"positions": [one.origin for one in due], "success_rates": rates.tolist(), "cured": cured}
        expected, answer = (f"It does from {some} of them." for some in ("all", cured))
        self._note(Question("hard_positions", question, context, expected, answer, not failed))
        self.hard.to_practise.extend(failed)
        if failed and self._attributes:
            self.findings.trials += self.simulator.trials(joined([hard.position for hard in failed]))

    def reflect(self, lost: list[Trajectory]) -> None:
        """Why was this game lost? The position before the decisive move is practised."""
        lost = [game.without_last(self._world.steps_stalled(game.at([len(game) - 1]))) for game in lost]
        searched = search_games(self.simulator, lost) if self._attributes else [{} for _ in lost]
        for game, tried in zip(lost, searched, strict=True):
            self._answer_reflection(game, tried)

    def _answer_reflection(self, game: Trajectory, tried: Trials) -> None:
        step = decisive_step(game, tried)
        kept = {*ranked_steps(game, tried)[:KEPT_ATTRIBUTIONS], *([] if step is None else [step])}
        found = {one: attribute(self._world, game, one, tried[one]) for one in sorted(kept)}
        self.findings.attributions += found.values()
        self.findings.trials += [trial for one, trial in tried.items() if self._teaches(game, one)]
        self._note(self._reflection(game, len(tried), None if step is None else found[step]))
        start = self._fallback_step(game) if step is None else step
        if self._teaches(game, start):
            self.hard.to_practise.append(Hard(game.at([start]), f"{game.id}:{start}"))

    def _reflection(self, game: Trajectory, steps_tried: int, decisive: Attribution | None) -> Question:
        context = {
            "trajectory": game.id,
            "steps": len(game),
            "steps_tried": steps_tried,
            "decisive_step": decisive.step if decisive else None,
        }
        question, expected = "Why was this game lost?", "One move lost it, and another would have saved it."
        if decisive is None:
            answer = "No single move was found that would have saved it."
            return Question("why_lost", question, context, expected, answer, False)
        return Question("why_lost", question, context, expected, decisive.reason, True, self._move(decisive))

    def _move(self, found: Attribution) -> dict[str, Any]:
        return {
            "step": found.step,
            "action": self._world.action_names[found.action],
            "alternative": self._world.action_names[found.alternative],
            "cause": found.cause,
            "sample_size": self.simulator.settings.attribution.sample_size,
            "features": found.features,
        }

    def _teaches(self, game: Trajectory, step: int) -> bool:
        """Random moves make positions that a trained policy never meets. Learning those spoils the others."""
        return self._world.starts_untrained or game.is_own_play(step, self.simulator.horizon)

    def _fallback_step(self, game: Trajectory) -> int:
        """With no move to blame, go back to the least familiar place in the last stretch of the game."""
        first = max(len(game) - self.simulator.horizon, 0)
        return first + int(game.notes.doubt[first:].argmax())

    def _note(self, question: Question) -> None:
        self.findings.questions.append(question)


def _doubtful_steps(
    games: list[Trajectory], count: int, random: np.random.Generator
) -> list[tuple[Trajectory, list[int]]]:
    """Draw steps at which there was a choice, in proportion to their doubt."""
    weights = np.concatenate([game.notes.doubt * game.notes.had_choice for game in games], dtype=float)
    count = min(count, int(np.count_nonzero(weights)))
    if count == 0:
        return []
    drawn = np.zeros(len(weights), bool)
    drawn[random.choice(len(weights), count, replace=False, p=weights / weights.sum())] = True
    by_game = np.split(drawn, np.cumsum([len(game) for game in games])[:-1])
    pairs = zip(games, by_game, strict=True)
    return [(game, np.flatnonzero(own).tolist()) for game, own in pairs if own.any()]
