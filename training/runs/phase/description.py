"""A phase's `run.json`: all that decides how it trains, fixed when it starts, and how far it has got."""

import platform
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Annotated, Any

from pydantic import (
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    field_validator,
    model_validator,
)

from stages.formats.experiments import every_begun_phase
from stages.formats.phase import PhaseFolder, RunFacts
from stages.storage import migrations, records
from stages.storage.headers import read_header
from stages.storage.records import Fields, Kind, Maybe, Record
from stages.terms import PhaseName
from training import pretrained
from training.policies.names import PolicyRow
from training.settings.phase import PHASE_SETTINGS, Settings
from training.settings.recipes import check_recipe
from training.settings.schema import Overrides, changes

LIBRARIES = ("snakelab", "torch", "stable-baselines3", "gymnasium", "numpy", "numba")
MOST_GENERATIONS = 256


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def _or_none(value: object, check: Any) -> object:
    with suppress(ValidationError):
        return check(value)
    return None


IfSound = Annotated[Maybe[Kind], WrapValidator(_or_none)]


class AncestorFacts(Fields):
    """An ancestry may come out of a checkpoint from anywhere, so only what is well formed is kept."""

    name: IfSound[str] = None
    stage_id: IfSound[int] = None
    phase: IfSound[PhaseName] = None
    id: IfSound[str] = None
    run_id: IfSound[str] = None
    recipe: IfSound[str] = None
    network: IfSound[str] = None
    seed: IfSound[int] = None
    weights_sha256: IfSound[str] = None

    @property
    def policy_name(self) -> str:
        place = (str(part) for part in (self.stage_id, self.phase, self.id) if part is not None)
        return self.name or "/".join(place) or "an unnamed checkpoint"

    @property
    def is_shipped(self) -> bool:
        """It came with the package. The run's id tells that of a copy too, such as a pin."""
        shipped_runs = (read_header(policy.checkpoint).run_id for policy in pretrained.catalogue())
        return self.policy_name.startswith(pretrained.PREFIX) or bool(
            self.run_id and self.run_id in shipped_runs
        )

    def home(self) -> PhaseFolder | None:
        """The phase that trained it, unless that has been reset since or was never here."""
        return next((one for one in every_begun_phase() if self.run_id and one.run_id() == self.run_id), None)


class Parent(AncestorFacts):
    """The checkpoint that a phase's weights start from."""

    model_config = ConfigDict(extra="allow")

    type: Maybe[str] = None
    path: str
    vit: Maybe[dict[str, int | bool]] = None


class Milestone(Record):
    """The weights at the end of a round."""

    rounds: int
    episode: int
    weights_sha256: str


class Repeat(Record):
    """The run that another repeats."""

    run_id: str
    device: str | None = None
    threads: int | None = None
    unbroken: Milestone | None = None
    matched: bool | None = Field(default=None, description="Whether the weights came out the same there.")


class PlugInFacts(Record):
    kind: str
    name: str
    file: str
    line: int
    sha256: str = Field(description="Of its source.")


def stored_settings(stored: object) -> Settings:
    """A setting that is newer than the file has its default, which trains as that run did."""
    sections: dict[str, Any] = stored if isinstance(stored, dict) else {}
    own, plug_ins = ("snake", "vit", "bc", "ppo"), sections.get("plug_ins", {})
    if not all(isinstance(section, dict) for section in (*map(sections.get, own), plug_ins)):
        raise ValueError("'settings' lacks a section")
    pairs = [(f"{section}.{name}", value) for section in own for name, value in sections[section].items()]
    parsed = PHASE_SETTINGS.parse([*pairs, *plug_ins.items()], "settings", stored=True)
    return PHASE_SETTINGS.apply(parsed, Settings())


class RunDescription(RunFacts):
    stage_id: int
    phase: PhaseName
    settings: Settings
    created_at_ms: int
    # What was asked for: on the command line, and by the YAML file and the variables.
    flags: Overrides
    environment: Overrides = Field(default_factory=dict)
    versions: dict[str, str]
    parent: Parent | None = None
    demos_sha256: Maybe[str] = None
    teacher: Maybe[PolicyRow] = None  # if it is not built in
    plug_ins: list[PlugInFacts] = Field(default_factory=list)  # as they were when it last trained
    threads: int | None = None  # their number decides the order of sums, and so the last bits
    ancestors: list[IfSound[AncestorFacts]] | None = None  # the parent's own, nearest first, once it is read
    rounds: int | None = None  # whole ones so far
    unbroken: Milestone | None = None  # the last whole round before the first resume
    repeat_of: Repeat | None = None
    revision: int  # of this format
    to_budget: bool = False  # a worker pauses it when its budget is spent

    _migrate = model_validator(mode="before")(migrations.phase_run)

    @field_validator("revision")
    @classmethod
    def _check_revision(cls, revision: int) -> int:
        if revision > migrations.RUN_REVISION:
            raise ValueError("a newer release wrote it, so upgrade Snake Lab")
        return revision

    @field_validator("settings", mode="plain")
    @classmethod
    def _parse_settings(cls, stored: object, found: ValidationInfo) -> Settings:
        if isinstance(stored, Settings):
            return stored
        check_recipe(found.data.get("recipe", ""))
        return stored_settings(stored)

    @field_validator("flags", "environment")
    @classmethod
    def _parse_flags(cls, stored: Overrides) -> Overrides:
        return PHASE_SETTINGS.parse(stored.items(), "flags", stored=True)

    def values(self) -> Overrides:
        """Of every setting. A plug-in that it does not use has its defaults, so that asking for one shows."""
        defaults = {key: setting.default for key, setting in PHASE_SETTINGS.catalogue.items()}
        return defaults | PHASE_SETTINGS.flatten(self.settings)

    def differences_from(self, environment: Mapping[str, Any]) -> list[str]:
        """In words, how another YAML file and other variables differ from those that it began with."""
        then = self.values() | self.environment
        now = dict.fromkeys(self.environment, "not set") | dict(environment)
        return changes(then, {key: value for key, value in now.items() if key not in self.flags})

    def ancestry(self) -> list[AncestorFacts]:
        """The checkpoints that its weights descend from, its parent first."""
        line: list[AncestorFacts] = []
        run: RunDescription | None = self
        while run and run.parent and len(line) < MOST_GENERATIONS:
            line.append(AncestorFacts.combining(run.parent))
            if run.ancestors is not None:
                return [*line, *filter(None, run.ancestors)][:MOST_GENERATIONS]
            run = records.read_if_sound(home.run, RunDescription) if (home := run.parent.home()) else None
        return line


def read_run(folder: PhaseFolder) -> RunDescription:
    return records.read(folder.run, RunDescription)
