"""A question is an experiment: it is posed with what the policy expects, then run and answered."""

from dataclasses import dataclass, field
from typing import Any, Literal

from training.evolve.attribution import Attribution
from training.evolve.counterfactuals import Trial

QuestionType = Literal["exploration", "verification", "reflection"]
Topic = Literal["what_if", "hard_positions", "held_out", "why_lost"]

TYPES: dict[Topic, QuestionType] = {
    "what_if": "exploration",
    "hard_positions": "verification",
    "held_out": "verification",
    "why_lost": "reflection",
}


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
