"""The folder in which one phase is trained, wherever that lies, and its own records."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic import Field

from stages.formats.index import Entry, Index
from stages.formats.pins import ANY_SUFFIX
from stages.storage import files, lines, records
from stages.storage.folders import Folder, Inside
from stages.storage.records import Maybe, Record
from stages.terms import SHELVES, PhaseName, Shelf, Status

Value = bool | int | float | str  # of a setting

_GAME_SETS = (r"(evals|manual)/(best|latest)/eval_\d{9}(_\d+)?", "train_rollouts")


class RunFacts(Record):
    """The headline of `run.json`."""

    run_id: str  # checkpoint ids repeat after a reset; this does not
    recipe: str
    seed: int
    network: str
    device: str | None = None
    algorithm: str | None = Field(default=None, description="Its name as it is shown, such as BC or DQN.")
    teacher_help: list[str] | None = None  # where it is missing, it is worked out
    changed_plug_ins: list[str] = Field(
        default_factory=list, description="Since it began, or since the run or trials that it is to match."
    )


class Played(Record):
    games: Maybe[int] = None
    wins: Maybe[int] = None
    games_cut: Maybe[int] = Field(default=None, description="By the step cap, with the snake still alive.")
    steps_to_win: Maybe[int] = Field(default=None, description="The mean of the games that were won.")
    openings: Maybe[int] = Field(default=None, description="Games to length 8, played if all others are won.")
    openings_failed: Maybe[int] = None
    reward_total: Maybe[float] = None


class LineEval(Played):
    step_count: Maybe[int] = None


class MetricsLine(Record):
    """One episode's figures. A learner may add others."""

    stage_id: int
    phase: PhaseName
    episode: int
    timestamp_ms: int
    step_count: Maybe[int] = None
    env_steps: Maybe[int] = None
    partial: Maybe[bool] = None
    coverage: Maybe[float] = None
    eval: Maybe[LineEval] = None  # on the line that ends a round
    bc_loss: Maybe[float] = None
    ppo_loss: Maybe[float] = None
    reward_mean: Maybe[float] = None
    kl: Maybe[float] = None
    entropy: Maybe[float] = None


# A score's fields, and what its curves are called.
EVAL_NAMES = {
    "coverage": "coverage",
    "wins": "wins",
    "games": "games",
    "games_cut": "games_cut",
    "steps_to_win": "steps_to_win",
    "step_count": "eval_steps",
    "reward_total": "eval_reward",
    "length_max": "length_max",
}
# A line's `coverage` only repeats the latest eval's.
NOT_FIGURES = {"version", "stage_id", "episode", "timestamp_ms", "partial", "win_rate", *EVAL_NAMES.values()}


@dataclass(frozen=True)
class PhaseFolder(Folder):
    size: int
    phase: PhaseName

    FILES = (
        r"(run\.json|train\.log|parent\.pt|demos\.json|plugins\.json)",
        f"teacher{ANY_SUFFIX}",
        r"metrics/(episodes|evals)\.jsonl",
        r"tensorboard/\w{1,8}/events\.out\.tfevents\.\d+",
        r"(checkpoints|evals|manual|train_rollouts)/index\.json",
        r"checkpoints/(best|latest)/\d{9}\.pt",
        *(rf"{games}/summary\.json" for games in _GAME_SETS),
        *(rf"{games}/rollouts/rollout_\d{{9}}-\d+\.json" for games in _GAME_SETS),
    )
    parent_weights = Inside("parent.pt")  # the phase's own copy of the checkpoint that it started from
    teacher = Inside("teacher")  # with the suffix of its form: its copy of a policy that teaches it
    demos = Inside("demos.json")  # its copy of the demonstrations that it learns from
    plug_ins = Inside("plugins.json")  # its copy of their source
    metrics = Inside("metrics/episodes.jsonl")
    eval_history = Inside("metrics/evals.jsonl")
    checkpoints = Inside("checkpoints")
    evals = Inside("evals")
    manual = Inside("manual")
    train_rollouts = Inside("train_rollouts")

    @property
    def trial(self) -> str | None:
        """Such as `experiments/3/v1-s0`, if it is part of an experiment."""
        return None

    @property
    def tensorboard_root(self) -> Path:
        """Shows this phase, and those beside it."""
        return self.root.parents[1]

    def tensorboard(self, run_id: str) -> tuple[Path, dict[str, Value]]:
        """Its events' folder, and its hyperparameters. An open TensorBoard must not join a reset's curves."""
        return self.root / "tensorboard" / re.sub(r"\W", "_", run_id[:8]), {}

    def checkpoint(self, shelf: Shelf, checkpoint_id: str) -> Path:
        return self.checkpoints / shelf / f"{checkpoint_id}.pt"

    def status(self) -> Status:
        return "paused" if self.run.exists() else "not_started"

    def has_begun(self) -> bool:
        """A reset counts once this is False, and from then on readers ignore the folder's remains."""
        return self.status() != "not_started"

    def episodes_noted(self) -> int:
        """The episodes trained, saved or not."""
        return max(
            (line.episode for line in lines.tail(self.metrics, MetricsLine, 1) if not line.eval), default=0
        )

    def note(self, *, status: Status | None = None, episode: int | None = None, **others: object) -> None:
        """Tell whoever the folder belongs to how it stands."""

    def note_event(self, event: str, **fields: object) -> None:
        """Only the curriculum's own phases count in the usage figures."""

    def facts(self) -> RunFacts | None:
        """Losing `run.json` stops a resume, but not a look at the phase."""
        return records.read_cached(self.run, RunFacts)

    def algorithm(self) -> str:
        """What to call the phase. The second is `ppo` in paths and names, whatever trains in it."""
        facts = self.facts() if self.phase == "ppo" and self.has_begun() else None
        return (facts and facts.algorithm) or self.phase.upper()

    def run_id(self) -> str | None:
        return facts.run_id if self.has_begun() and (facts := self.facts()) else None

    def log_tail(self, count: int) -> list[str]:
        newest = islice(lines.backwards(self.log), count if self.has_begun() else 0)
        return [line.decode(errors="replace").rstrip("\r\n") for _, line in newest][::-1]

    def build(self) -> None:
        for home in (self.checkpoints, self.evals, self.manual):
            for shelf in SHELVES:
                files.make_folder(home / shelf)
            records.write(home / "index.json", Index[Entry].empty(), durable=False)
        files.write_bytes(self.metrics, b"", durable=False)
        if self.phase == "bc":
            files.make_folder(self.train_rollouts)

    def clear(self) -> None:
        self.remove_own(self.run)
        self.remove_own()
        self.build()
