"""The runtime file, in which a run says what it is doing, and after its end, why it ended."""

from typing import Literal, TypeVar

from pydantic import ConfigDict, Field

from stages.errors import SnakeLabError
from stages.storage.records import Maybe, Record
from stages.terms import duration

WorkerStatus = Literal["idle", "queued", "running", "stopping", "stopped", "failed", "crashed"]
Activity = Literal["starting", "collecting", "training", "warming_up", "evaluating", "stopping"]
Ending = Literal["budget", "target", "outgrown", "minutes", "stop"]
Unsettled = Literal["queued", "running", "stopping", "failed", "crashed"]
AtRest = TypeVar("AtRest", bound=str)
LIVE = ("queued", "running", "stopping")


class Error(Record):
    code: int = Field(json_schema_extra={"enum": [4001, 4002, 4003, 4004, 5001]})
    reason: str = Field(description="A stable key, for programs and translations.")
    message: str = Field(description="One line in English.")

    @classmethod
    def of(cls, error: SnakeLabError) -> "Error":
        return cls(code=error.code, reason=error.reason, message=error.message)


class Estimate(Record):
    """How long a phase takes, from the speed measured at its start and then in its rounds."""

    round_seconds: float
    remaining_seconds: float = Field(description="Until the recipe's budget is spent.")
    rounds: int = Field(description="Done so far.")
    budget_rounds: int
    quicker_recipe: str | None = Field(default=None, description="Named when the budget takes hours.")

    def in_words(self, size: int) -> str:
        left = max(self.budget_rounds - self.rounds, 0)
        sentence = f"A round takes about {duration(self.round_seconds)}"
        if not left:
            return f"{sentence}, and the budget is spent."
        rounds = f"{left} round{'s' if left > 1 else ''}"
        sentence += f", and the rest of the budget ({rounds}) about {duration(self.remaining_seconds)}."
        if (recipe := self.quicker_recipe) is None:
            return sentence
        return (
            f"{sentence} That is hours on this device, and the recipe `{recipe}` is much quicker:"
            f" pause this run, then `train --stage {size} --recipe {recipe} --start-over`."
        )


class RunState(Record):
    """What users are shown of a run."""

    model_config = ConfigDict(frozen=False)

    status: WorkerStatus = "idle"
    pid: int | None = Field(default=None, description="The process of the last run.")
    heartbeat_at_ms: int | None = None
    activity: Activity | None = None
    done: int = 0
    total: int = 0
    round_seconds: float | None = Field(default=None, description="The last whole round's time.")
    device: str | None = None
    recipe: str | None = None
    estimate: Estimate | None = None
    to_budget: bool = Field(default=False, description="The run pauses when its budget is spent.")
    completing: bool = Field(default=False, description="It only scores the newest weights, then completes.")
    ended_by: Ending | None = Field(default=None, description="Why the last run paused.")
    lost_episodes: int = Field(default=0, description="Those after the last save, which a failure lost.")


class Runtime(RunState):
    # Of one start or resume. A task or a stop flag with any other does nothing.
    token: str = Field(default="", pattern="^[0-9a-z]*$")
    recipe_reason: Maybe[str] = None  # for `stage start`, whose recipe the server chooses
    queued_at_ms: int = 0
    updated_at_ms: int = 0
    error: Error | None = None

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    def shown_status(self, at_rest: AtRest) -> AtRest | Unsettled:
        """For a kind of run that users stop and resume."""
        if self.status == "idle" or self.status == "stopped":
            return at_rest
        return "crashed" if self.error and self.error.reason == "crashed" else self.status

    @property
    def message(self) -> str | None:
        return self.error.message if self.error else None
