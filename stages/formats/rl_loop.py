"""The folder of a run of the RL Loop, and those of its records that are read without torch."""

from pathlib import Path
from typing import Literal

from pydantic import Field, model_validator

from stages.errors import MissingData
from stages.storage import migrations, records
from stages.storage.folders import Inside, NumberedFolder
from stages.storage.records import JsonObject, Record

JOURNALS = ("trajectories", "questions", "attributions", "metrics")
POLICIES = ("best", "latest", "start")

QuestionType = Literal["reflection", "verification", "exploration"]
Measure = Literal["score", "return", "cells"]


class LoopPlan(Record):
    """What the run was asked to do, by which it also resumes."""

    policy: str | None = None  # as the user named it
    env: str | None = None
    seed: int
    settings: JsonObject
    created_at_ms: int
    revision: int  # of this format

    _migrate = model_validator(mode="before")(migrations.loop_plan)


class LoopStats(Record):
    world: str
    episodes: int
    saved_episodes: int | None = Field(default=None, description="Those that a resume would go on from.")
    ended_by: str | None = None
    avg_reward: float | None = Field(default=None, description="Of the last 100 episodes.")
    reward_parts: dict[str, float] = Field(default_factory=dict)
    eval_episode: int | None = Field(default=None, description="That of the last eval.")
    success_rate: float | None = Field(default=None, description="The bare policy's, in the last eval.")
    exploration_rate: float | None = Field(default=None, description="ε.")
    policy_stability: float | None = Field(
        default=None, description="The share of moves that did not change between the last two evals."
    )
    questions: int
    attributions: int
    best_episode: int = Field(description="0 while the start is still the best.")
    best_held_out_rate: float | None = Field(default=None, description="The best's, on the held-out games.")
    unseen_games: int
    unseen_rate_before: float | None = Field(default=None, description="The start's success rate on those.")
    unseen_rate: float | None = Field(
        default=None, description="The best's, once the run has ended or paused."
    )
    mean_return: float | None = Field(
        default=None, description="The environment's own, for the bare policy in the last eval."
    )
    unseen_return_before: float | None = Field(default=None, description="The start's, on the unseen games.")
    unseen_return: float | None = Field(default=None, description="The best's, on the same.")
    success_test: str | None = Field(
        default=None, description="The `environment.success` in use, or `custom`. Null for Snake."
    )
    doubtful_endings: int = Field(
        default=0, description="Episodes that terminated, while none has passed a test that may be wrong."
    )

    def warning(self) -> str | None:
        if not self.doubtful_endings:
            return None
        return (
            f"{self.doubtful_endings:,} episodes and eval games ended early, and none passed the"
            f" success test `{self.success_test}`. If such an ending is the goal, start a new run"
            " with environment.success: terminated."
        )


class LoopMetrics(Record):
    """One eval."""

    episode: int
    avg_reward: float | None = None
    reward_parts: dict[str, float] = Field(default_factory=dict)
    success_rate: float
    mean_return: float | None = Field(default=None, description="The environment's own, in these games.")
    mean_steps: float | None = None
    exploration_rate: float
    policy_stability: float | None = Field(default=None, description="Null at the first eval.")
    best_success_rate: float | None = None
    comparison: JsonObject | None = None


class QuestionMove(Record):
    step: int = Field(description="From 0.")
    action: str = Field(description="left, straight or right; or `action N`.")
    alternative: str
    cause: str = Field(description="As in an attribution, or unsafe, slower or sound.")
    sample_size: int
    features: dict[str, float]


class Question(Record):
    """The sentences are English. The topic, the context and the move hold all that they say."""

    id: str
    episode: int
    type: QuestionType
    topic: str | None = Field(default=None, description="what_if, hard_positions, held_out or why_lost.")
    question: str
    context: JsonObject
    expected_answer: str
    answer: str
    as_expected: bool
    move: QuestionMove | None = Field(default=None, description="The one that it is about, if any.")


class LoopFolder(NumberedFolder):
    HOME = "evolve"
    FILES = (
        r"(run\.json|train\.log|state\.pt|stats\.json)",
        rf"({'|'.join(JOURNALS)})\.jsonl",
        rf"policies/({'|'.join(POLICIES)})\.pt",
        r"tensorboard/events\.out\.tfevents\.\d+(\.[0-9a-f]{8})?",
    )
    state = Inside("state.pt")  # all that a resume needs. It alone decides what counts as saved
    stats = Inside("stats.json")

    def __str__(self) -> str:
        return f"RL Loop run {self.number}"

    @classmethod
    def find(cls, number: int) -> "LoopFolder":
        if not cls.of_id(number).exists():
            raise MissingData("unknown_run", f"There is no RL Loop run {number}.")
        return cls.of_id(number)

    def policy(self, which: str) -> Path:
        return self.root / "policies" / f"{which}.pt"

    def journal(self, name: str) -> Path:
        return self.root / f"{name}.jsonl"

    def exists(self) -> bool:
        return self.run.exists() or super().exists()

    def read_stats(self) -> LoopStats | None:
        """None until the first eval. A damaged file is written anew at the next."""
        return records.read_cached(self.stats, LoopStats)

    def gymnasium_id(self) -> str | None:
        """None for Snake, and where the run's record is lost."""
        return plan.env if (plan := records.read_if_sound(self.run, LoopPlan)) else None
