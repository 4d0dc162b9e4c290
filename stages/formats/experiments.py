"""An experiment's folder, its record, and the folders of its trials' phases."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self, cast

from pydantic import Field, model_validator

from stages.errors import BadParameter, MissingData
from stages.formats.curriculum import begun_phases, stage_phase
from stages.formats.phase import PhaseFolder, Value
from stages.formats.pins import ANY_SUFFIX, PolicyFacts
from stages.storage import files, migrations, records
from stages.storage.folders import Inside, NumberedFolder
from stages.storage.locks import is_held
from stages.storage.records import Maybe, Record
from stages.terms import PhaseName, Status, folded

TRIAL_ID = r"v[0-9]{1,9}-s[0-9]{1,10}"
TRIAL_NAME = rf"experiments/[1-9][0-9]{{0,8}}/{TRIAL_ID}"
PHASE_PLACE = rf"{TRIAL_ID}/[0-9]{{1,2}}/(bc|ppo)"
NOT_OF_BC = ("ppo.", "phase", "snake.algorithm", "snake.reward")
UNSAFE_IN_PATHS, LONGEST_LABEL = r"[^A-Za-z0-9_.,=+-]+", 120


class Design(Record):
    """What all the trials have in common. It never changes."""

    sizes: list[int] = Field(min_length=1)
    phase: PhaseName | None = None
    recipe: str | None = None
    inherit: str | None = None
    rounds: int | None = None
    games: int = Field(description="The unseen games that score each trial.")
    settings: dict[str, Value]


class Search(Record):
    over: dict[str, str] = Field(description="Each setting's range or choices.")
    trials: int
    confirm_seeds: int


class Variant(Record):
    settings: dict[str, Value]
    recipe: str
    games_seed: int = 0  # above 0, it confirms a search's winner on games that the search never saw

    @property
    def label(self) -> str:
        return ", ".join(f"{key}={in_words(value)}" for key, value in self.settings.items()) or self.recipe


def in_words(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Trial(Record):
    variant: int  # from 1
    seed: int
    # In training order. One that it shares lies in the folder of the first trial that needed it.
    phases: list[Annotated[str, Field(pattern=f"^{PHASE_PLACE}$")]] = Field(min_length=1)
    pruned_at: Maybe[int] = None  # the eval after which a search gave it up

    @property
    def id(self) -> str:
        return f"v{self.variant}-s{self.seed}"


class Experiment(Record):
    name: str
    note: str = ""
    created_at_ms: int
    design: Design
    environment: dict[str, Value]  # the overrides at its creation, which later trials keep
    jobs: int = Field(default=1, ge=1)
    seeds: list[int] = Field(min_length=1)
    vary: dict[str, list[Value]]
    search: Search | None = None
    parents: dict[str, PolicyFacts]  # and teachers, by name, in the order of their copies
    demos: list[str] = Field(default_factory=list)  # likewise
    variants: list[Variant]
    trials: list[Trial]

    _migrate = model_validator(mode="before")(migrations.experiment)

    @model_validator(mode="after")
    def _check_variants(self) -> Self:
        if not all(1 <= trial.variant <= len(self.variants) for trial in self.trials):
            raise ValueError("a trial names a variant that is not there")
        return self

    def variant_of(self, trial: Trial) -> Variant:
        return self.variants[trial.variant - 1]


class PhaseEnd(Record):
    status: Literal["completed", "failed"]


class TrialPhase(PhaseFolder):
    FILES = (*PhaseFolder.FILES, r"result\.json")
    result = Inside("result.json")

    def __init__(self, place: str) -> None:
        size, phase = place.split("/")[-2:]
        super().__init__(place, int(size), cast(PhaseName, phase))

    def __str__(self) -> str:
        return f"{self.size}×{self.size} {self.algorithm()} of {self.trial}"

    @property
    def trial(self) -> str:
        return self.place.rsplit("/", 2)[0]

    @property
    def experiment(self) -> "ExperimentFolder":
        return ExperimentFolder(self.place.rsplit("/", 3)[0])

    def status(self) -> Status:
        if (end := records.read_cached(self.result, PhaseEnd)) and end.status == "completed":
            return "completed"
        return "running" if self.is_working() else super().status()

    def is_working(self) -> bool:
        return is_held(self.runtime.with_suffix(".lock"))

    @property
    def tensorboard_root(self) -> Path:
        return self.experiment.tensorboard

    def tensorboard(self, run_id: str) -> tuple[Path, dict[str, Value]]:
        """TensorBoard names a run after its path, so that says what was varied."""
        experiment, trial = self.experiment.trial(self.trial.rpartition("/")[2])
        varied = experiment.variant_of(trial).settings
        if (self.size, self.phase) == (min(experiment.design.sizes), "bc"):
            varied = {key: value for key, value in varied.items() if not key.startswith(NOT_OF_BC)}
        named = ",".join([f"v{trial.variant}", *(f"{key}={in_words(it)}" for key, it in varied.items())])
        label = re.sub(UNSAFE_IN_PATHS, "_", named)[:LONGEST_LABEL] if varied else "all"
        trained = re.sub(UNSAFE_IN_PATHS, "_", self.algorithm().lower())
        path = self.tensorboard_root / label / f"seed={trial.seed}" / f"{self.size}-{trained}"
        return path, varied | {"seed": trial.seed, "size": self.size, "trained": trained}


class ExperimentFolder(NumberedFolder):
    HOME = "experiments"
    FILES = (
        r"(experiment\.json|train\.log)",
        rf"parents/\d+{ANY_SUFFIX}",
        r"demos/\d+\.json",
        r"tensorboard/(all|v\d+,[\w.,=+-]+)/seed=\d+/\d+-[\w.,=+-]+/events\.out\.tfevents\.\d+",
        *(f"{PHASE_PLACE}/{pattern}" for pattern in TrialPhase.FILES),
    )
    record = Inside("experiment.json")
    tensorboard = Inside("tensorboard")

    def __str__(self) -> str:
        return f"Experiment {self.number}"

    @classmethod
    def named(cls, name: str) -> Self | None:
        """Names that differ only in case or spacing are one."""
        return next((one for one, found in cls.readable() if folded(found.name) == folded(name)), None)

    @classmethod
    def find(cls, which: str | int, advice: str = "") -> Self:
        """By its name, or by its number. A name that is another's number stands for neither."""
        found = cls.named(which) if isinstance(which, str) else None
        if re.fullmatch(cls.ID, str(which)) and cls.of_id(which).exists():
            if found not in (None, cls.of_id(which)):
                both = f"{which!r} is the name of {found}, and the number of Experiment {which}"
                advice = "Give the number of the first, or the name of the second."
                raise BadParameter("ambiguous_experiment", f"{both}. {advice}")
            return cls.of_id(which)
        if found is None:
            raise MissingData(
                "unknown_experiment", f"There is no experiment {which!r:.110}. {advice}".strip()
            )
        return found

    @classmethod
    def readable(cls) -> Iterator[tuple[Self, Experiment]]:
        return cls.read_each(lambda folder: (folder, folder.read()))

    def exists(self) -> bool:
        return self.record.exists() or super().exists()

    def read(self) -> Experiment:
        return records.read_polled(self.record, Experiment)

    def parent_weights(self, number: int) -> Path:
        return self.root / "parents" / f"{number}.pt"

    def demos(self, number: int) -> Path:
        return self.root / "demos" / f"{number}.json"

    def trial(self, trial_id: str) -> tuple[Experiment, Trial]:
        for trial in (experiment := self.read()).trials:
            if trial.id == trial_id:
                return experiment, trial
        raise MissingData("unknown_trial", f"{self} has no trial {trial_id!r}.")

    def phases_of(self, *trials: Trial) -> list[TrialPhase]:
        """Each once, though trials share some."""
        places = dict.fromkeys(place for trial in trials for place in trial.phases)
        return [TrialPhase(f"{self.place}/{place}") for place in places]

    def phases_on_disk(self) -> list[TrialPhase]:
        """Found without the record, which may be damaged."""
        found = (path for trial in files.children(self.root) for path in trial.glob("*/*/run.json"))
        places = (path.parent.relative_to(self.root).as_posix() for path in sorted(found))
        return [TrialPhase(f"{self.place}/{one}") for one in places if re.fullmatch(PHASE_PLACE, one)]


def trial_phases(name: str) -> list[TrialPhase]:
    """`name` is such as `experiments/3/v1-s0`."""
    if not re.fullmatch(TRIAL_NAME, name):
        raise MissingData(
            "unknown_trial", f"There is no trial {name!r:.80}. One is like experiments/3/v1-s0."
        )
    _, number, trial_id = name.split("/")
    folder = ExperimentFolder.find(int(number))
    return folder.phases_of(folder.trial(trial_id)[1])


def find_phase(size: int, phase: str, trial: str | None = None) -> PhaseFolder:
    """The phase that a user named: a stage's, or with `trial`, that trial's."""
    if trial is None:
        return stage_phase(size, phase)
    for folder in trial_phases(trial):
        if (folder.size, folder.phase) == (size, phase):
            return folder
    raise MissingData("unknown_stage", f"{trial} has no phase {phase!r:.20} on {size}×{size}.")


def every_trial_phase() -> list[TrialPhase]:
    return [phase for folder in ExperimentFolder.every() for phase in folder.phases_on_disk()]


def every_begun_phase() -> list[PhaseFolder]:
    return [*begun_phases(), *every_trial_phase()]
