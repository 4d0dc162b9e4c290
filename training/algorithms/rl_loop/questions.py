"""The self-questioner. A question is an experiment: it is posed with what is expected, run, and acted on."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from rollouts.game.seeds import draw_seeds
from stages.formats.rl_loop import QuestionType
from training.algorithms.rl_loop.attribution import Attribution, attribute, decisive_step, ranked_steps
from training.algorithms.rl_loop.counterfactuals import Simulator, Trial, Trials, search_games
from training.algorithms.rl_loop.envs.base import Environment, Positions, joined
from training.algorithms.rl_loop.optimizer import LEAST_PREFERENCE
from training.algorithms.rl_loop.playing import Trajectory

Topic = Literal["what_if", "hard_positions", "held_out", "why_lost"]

TYPES: dict[Topic, QuestionType] = {
    "what_if": "exploration",
    "hard_positions": "verification",
    "held_out": "verification",
    "why_lost": "reflection",
}
CAPACITY = 256
PRACTICE_SHARE = 0.5  # of the episodes; the others start anew, so that new weaknesses come to light
CURED = 0.8  # a hard position is retired once the bare policy succeeds from it this often
KEPT_ATTRIBUTIONS = 3  # of a lost game


@dataclass(frozen=True)
class Question:
    """The sentences are English. The topic, the context and the move hold all that they say."""

    topic: Topic
    question: str
    context: dict[str, Any]
    expected_answer: str
    answer: str
    as_expected: bool
    move: dict[str, Any] | None = None  # the one that it is about

    @property
    def type(self) -> QuestionType:
        return TYPES[self.topic]


@dataclass
class Findings:
    """What a round of questions brought."""

    questions: list[Question] = field(default_factory=list)
    attributions: list[Attribution] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)


class Hard(NamedTuple):
    position: Positions  # a batch of one
    origin: str  # the trajectory and step where it was met


class HardPositions:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.to_practise: deque[Hard] = deque(maxlen=CAPACITY)
        self.to_verify: deque[Hard] = deque(maxlen=CAPACITY)

    def practise(self, episodes: int, random: np.random.Generator) -> list[Hard]:
        """The newest, as starts for a share of so many episodes."""
        wanted = min(int(random.binomial(episodes, PRACTICE_SHARE)), len(self.to_practise))
        practised = [self.to_practise.pop() for _ in range(wanted)]
        self.to_verify.extend(practised)
        return practised

    def due(self, count: int) -> list[Hard]:
        """Those that were practised longest ago."""
        return [self.to_verify.popleft() for _ in range(min(count, len(self.to_verify)))]

    def snapshot(self) -> list[Any]:
        queues = (self.to_practise, self.to_verify)
        return [[(hard.position.pack(0), hard.origin) for hard in queue] for queue in queues]

    def restore(self, state: list[Any]) -> None:
        for queue, stored in zip((self.to_practise, self.to_verify), state, strict=True):
            queue.extend(Hard(self._environment.unpack(packed), origin) for packed, origin in stored)


@dataclass
class Questioner:
    """Lasts for one round of questions, during which the policy does not change."""

    simulator: Simulator
    hard: HardPositions
    sharpness: float
    findings: Findings = field(default_factory=Findings)

    def __post_init__(self) -> None:
        self._environment, self._random = self.simulator.runner.environment, self.simulator.random
        self._attributes = self.simulator.settings.attribution.method == "counterfactual"

    def explore(self, games: list[Trajectory], count: int, won_share: float) -> None:
        """What if another action is taken here? Asked most where the policy doubts, or has seldom been."""
        asked = _doubtful_steps(games, count, won_share, self._random)
        if asked and self._attributes:
            trials = iter(self.simulator.trials(joined([game.at(steps) for game, steps in asked])))
            for game, steps in asked:
                for step in steps:
                    self._answer_exploration(game, step, next(trials))

    def _answer_exploration(self, game: Trajectory, step: int, trial: Trial) -> None:
        found = attribute(self._environment, game, step, trial)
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
        results = self.simulator.runner.play(copies, limit=self.simulator.horizon)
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
        lost = [game.without_last(self._environment.steps_stalled(game.at([len(game) - 1]))) for game in lost]
        searched = search_games(self.simulator, lost) if self._attributes else [{} for _ in lost]
        for game, tried in zip(lost, searched, strict=True):
            self._answer_reflection(game, tried)

    def _answer_reflection(self, game: Trajectory, tried: Trials) -> None:
        step = decisive_step(game, tried)
        kept = {*ranked_steps(game, tried)[:KEPT_ATTRIBUTIONS], *([] if step is None else [step])}
        found = {one: attribute(self._environment, game, one, tried[one]) for one in sorted(kept)}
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
            "action": self._environment.action_names[found.action],
            "alternative": self._environment.action_names[found.alternative],
            "cause": found.cause,
            "sample_size": self.simulator.settings.attribution.sample_size,
            "features": found.features,
        }

    def _teaches(self, game: Trajectory, step: int) -> bool:
        """Random moves make positions that a trained policy never meets. Learning those spoils the others."""
        return self._environment.starts_untrained or game.is_own_play(step, self.simulator.horizon)

    def _fallback_step(self, game: Trajectory) -> int:
        """With no move to blame, go back to the least familiar place in the last stretch of the game."""
        first = max(len(game) - self.simulator.horizon, 0)
        return first + int(game.notes.doubt[first:].argmax())

    def _note(self, question: Question) -> None:
        self.findings.questions.append(question)


def _doubtful_steps(
    games: list[Trajectory], count: int, won_share: float, random: np.random.Generator
) -> list[tuple[Trajectory, list[int]]]:
    """Draw steps at which there was a choice, in proportion to their doubt.

    Won games get at least `won_share` of the weight: while success is rare, only there do the moves differ.
    """
    weights = np.concatenate([game.notes.doubt * game.notes.had_choice for game in games], dtype=float)
    won = np.repeat([game.succeeded for game in games], [len(game) for game in games])
    if 0 < (in_won := weights[won].sum()) < won_share * (total := weights.sum()):
        weights *= np.where(won, won_share / in_won, (1 - won_share) / (total - in_won))
    count = min(count, int(np.count_nonzero(weights)))
    if count == 0:
        return []
    drawn = np.zeros(len(weights), bool)
    drawn[random.choice(len(weights), count, replace=False, p=weights / weights.sum())] = True
    by_game = np.split(drawn, np.cumsum([len(game) for game in games])[:-1])
    pairs = zip(games, by_game, strict=True)
    return [(game, np.flatnonzero(own).tolist()) for game, own in pairs if own.any()]
