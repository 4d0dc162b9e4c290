"""A question is an experiment: it is posed with what the policy expects, then run and answered."""

from dataclasses import dataclass, field
from typing import Any, Literal

from training.evolve.attribution import Attribution
from training.evolve.counterfactuals import Trial

QuestionType = Literal["exploration", "verification", "reflection"]


@dataclass(frozen=True)
class Question:
    type: QuestionType
    question: str
    context: dict[str, Any]
    expected_answer: str
    answer: str
    as_expected: bool


@dataclass
class Findings:
    """What a round of questions brought."""

    questions: list[Question] = field(default_factory=list)
    attributions: list[Attribution] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
