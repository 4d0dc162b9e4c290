"""The state machine. The API, the commands and the console's greyed buttons all ask it, so they agree."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from stages.errors import SnakeLabError, StateConflict, TrainingBusy
from stages.terms import PhaseName, Status

Action = Literal["start_bc", "start_ppo", "stop", "resume", "complete", "reopen", "reset"]


def current_phase(bc_status: Status, ppo_status: Status) -> PhaseName | None:
    if ppo_status != "not_started":
        return "ppo"
    return "bc" if bc_status != "not_started" else None


def stage_status(bc_status: Status, ppo_status: Status) -> Status:
    """A stage is running from its first start until both phases are completed, pauses included."""
    return bc_status if bc_status == ppo_status and bc_status in ("not_started", "completed") else "running"


@dataclass(frozen=True)
class StageFacts:
    size: int
    bc_status: Status = "not_started"
    ppo_status: Status = "not_started"
    has_bc_best: bool = False
    has_ppo_best: bool = False
    algorithm: str = "PPO"  # of the second phase
    eval_pending: bool = False  # the current phase's newest weights have no score
    unfinished_previous: int | None = None  # the previous stage, while it is not completed
    slot_busy: bool = False
    stopping: bool = False
    crashed: bool = False  # it says that it is running, and no process trains it

    @property
    def phase(self) -> PhaseName | None:
        return current_phase(self.bc_status, self.ppo_status)

    @property
    def status(self) -> Status:
        """The current phase's."""
        return self.ppo_status if self.phase == "ppo" else self.bc_status

    @property
    def has_best(self) -> bool:
        return self.has_ppo_best if self.phase == "ppo" else self.has_bc_best


class Rule(NamedTuple):
    reason: str
    holds: Callable[[StageFacts], bool]
    message: str
    error: type[SnakeLabError] = StateConflict


UNSTARTED = Rule("already_started", lambda f: f.phase is None, "Stage {size} has already started.")
PREVIOUS_COMPLETED = Rule(
    "previous_stage_incomplete",
    lambda f: f.unfinished_previous is None,
    "Stage {unfinished_previous} must be completed before Stage {size} starts.",
)
PPO_UNSTARTED = Rule(
    "already_started",
    lambda f: f.ppo_status == "not_started",
    "{algorithm} on Stage {size} has already started.",
)
BC_COMPLETED = Rule(
    "bc_not_completed", lambda f: f.bc_status == "completed", "BC on Stage {size} must be completed first."
)
BC_BEST = Rule("no_bc_best", lambda f: f.has_bc_best, "Stage {size} has no best BC checkpoint to start from.")
BEST = Rule(
    "no_best_checkpoint",
    lambda f: f.has_best or f.eval_pending,
    "This phase of Stage {size} has no best checkpoint.",
)
RUNNING = Rule("not_running", lambda f: f.status == "running", "Stage {size} is not training.")
NOT_STOPPING = Rule("stopping", lambda f: not f.stopping, "Stage {size} is still saving after a stop.")
NOT_CRASHED = Rule(
    "crashed", lambda f: not f.crashed, "The training of Stage {size} has crashed: stop it, which repairs it."
)
NOT_RUNNING = Rule("running", lambda f: f.status != "running", "Stage {size} is training: stop it first.")
NOT_TRAINING = Rule("not_paused", lambda f: f.status != "running", "Stage {size} is already training.")
PAUSED = Rule("not_paused", lambda f: f.status == "paused", "Stage {size} has no paused phase.")
COMPLETED = Rule(
    "not_completed", lambda f: f.status == "completed", "The current phase of Stage {size} is not completed."
)
UNFINISHED = Rule(
    "stage_completed",
    lambda f: stage_status(f.bc_status, f.ppo_status) != "completed",
    "Stage {size} is completed: reopen it first.",
)
SLOT_FREE = Rule(
    "slot_busy",
    lambda f: not f.slot_busy,
    "A run is training, and only one may: stop it first.",
    TrainingBusy,
)
SLOT_FREE_TO_SCORE = Rule(
    "slot_busy",
    lambda f: not (f.slot_busy and f.eval_pending),
    "The newest weights of Stage {size} must be scored first, and a run is training: stop it.",
    TrainingBusy,
)

RULES: dict[Action, tuple[Rule, ...]] = {
    "start_bc": (UNSTARTED, PREVIOUS_COMPLETED, SLOT_FREE),
    "start_ppo": (PPO_UNSTARTED, BC_COMPLETED, BC_BEST, SLOT_FREE),
    "stop": (RUNNING,),
    "resume": (NOT_STOPPING, NOT_CRASHED, NOT_TRAINING, PAUSED, SLOT_FREE),
    "complete": (NOT_STOPPING, NOT_CRASHED, NOT_RUNNING, PAUSED, BEST, SLOT_FREE_TO_SCORE),
    "reopen": (COMPLETED,),
    "reset": (NOT_STOPPING, NOT_CRASHED, NOT_RUNNING, UNFINISHED),
}
ACTIONS = tuple(RULES)


def refusal(action: Action, facts: StageFacts, phase: PhaseName | None = None) -> SnakeLabError | None:
    """Return why `action` is not allowed now, or None if it is. A given `phase` must be the current one."""
    if phase is not None and phase != facts.phase:
        message = (
            f"{'BC' if phase == 'bc' else facts.algorithm} is not the current phase of Stage {facts.size}."
        )
        return StateConflict("not_current_phase", message)
    broken = next((rule for rule in RULES[action] if not rule.holds(facts)), None)
    return broken.error(broken.reason, broken.message.format(**asdict(facts))) if broken else None
