"""The rollout file. Its parts are typed dictionaries, since a long game has millions of values."""

from typing import Annotated, Any, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from rollouts.game.terms import EndReason, Heading, PlayedMove
from stages.terms import PhaseName

Cell = Annotated[list[int], Field(min_length=2, max_length=2)]


class RewardAmounts(TypedDict):
    hunger_budget: float
    hunger_grace_steps: int
    terminal_incomplete_beta: float
    completion_bonus: float
    distance_shaping: float
    food_reward: NotRequired[float]
    death_reward: NotRequired[float]


class Conventions(TypedDict):
    coord: str
    coord_origin: NotRequired[str]
    row_dir: NotRequired[str]
    col_dir: NotRequired[str]
    action_space: str
    step_state: str


class RolloutMeta(Conventions):
    schema_version: int
    stage_id: int
    size: int
    phase: PhaseName
    kind: str
    rollout_id: str
    eval_id: NotRequired[str]
    collect_id: NotRequired[str]
    policy: NotRequired[str]
    starts: NotRequired[Annotated[str, Field(description="Their name, unless it had the usual start.")]]
    episode: NotRequired[int]
    seed: int
    created_at_ms: int
    max_steps: int
    starving: NotRequired[bool]
    rewards: NotRequired[RewardAmounts]
    dir_order: NotRequired[list[str]]
    action_map: list[str]


@with_config(ConfigDict(extra="allow"))
class _Outcome(TypedDict):
    coverage: float
    length_max: int
    steps: Annotated[int, Field(description="The whole game's, whatever the window.")]
    reward_total: float


class RolloutSummary(_Outcome):
    coverage_max: float
    snake_length_max: NotRequired[int]
    end_reason: NotRequired[EndReason]
    terminated: NotRequired[bool]
    truncated: NotRequired[bool]
    created_at_ms: NotRequired[int]


class Step(TypedDict):
    t: int
    snake: Annotated[list[Cell], Field(description="Before the action, head first.")]
    food: Cell
    dir: Heading
    action: PlayedMove
    done: bool
    reward: NotRequired[float]
    info: NotRequired[dict[str, Any]]
    snake_next: NotRequired[list[Cell]]
    food_next: NotRequired[Cell]
    dir_next: NotRequired[Heading]
    probabilities: NotRequired[list[float]]


@with_config(ConfigDict(extra="allow"))
class TraceStart(TypedDict):
    snake: list[Cell]
    dir: Heading


@with_config(ConfigDict(extra="allow"))
class Trace(TypedDict):
    version: int
    start: TraceStart
    actions: Annotated[str, Field(description="L, S or R for each step, or a last B: back into the neck.")]
    foods: Annotated[list[Cell], Field(description="Every food in order, from the one there at the start.")]
    probabilities: NotRequired[
        Annotated[
            str, Field(description="Base64 of three bytes a step: 255 times the probability of L, S and R.")
        ]
    ]


class Rollout(TypedDict):
    """A game as we write it."""

    meta: RolloutMeta
    summary: RolloutSummary
    steps: list[Step]
    trace: NotRequired[Trace]


@with_config(ConfigDict(extra="allow"))
class _Identity(TypedDict):
    size: int
    rollout_id: str


@with_config(ConfigDict(extra="allow"))
class Playable(TypedDict):
    """The least that a file from elsewhere must have. Its steps are checked by whatever uses them."""

    meta: _Identity
    summary: _Outcome
    steps: list[Any]
    trace: NotRequired[Trace | None]
