"""Stages, phases, checkpoints, pins and experiments. No table holds them: each manager reads its files."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from stages.formats import checkpoints, curriculum
from stages.formats.checkpoints import CheckpointEntry, CheckpointIndex
from stages.formats.curriculum import StagePhase, StageState
from stages.formats.experiments import ExperimentFolder, every_begun_phase, every_trial_phase
from stages.formats.phase import PhaseFolder, Played
from stages.formats.pins import PinFacts, PinFolder, PinRecord
from stages.managers import FileManager, FileModel
from stages.storage.files import unless_read_only
from stages.storage.paths import relative
from stages.storage.records import Fields, JsonObject, Maybe
from stages.terms import PHASES, SHELVES, PhaseName, Shelf, Status
from stages.transitions import stage_status


class LastEval(Played):
    phase: PhaseName
    eval_id: str
    episode: int
    coverage: float
    steps: int
    length_max: Maybe[int] = None
    created_at_ms: int

    @classmethod
    def of(cls, phase: PhaseName, index: CheckpointIndex) -> "LastEval | None":
        for newest in index.latest[:1]:
            return cls.combining(newest, phase=phase, eval_id=newest.id, steps=newest.step_count)
        return None


class StageRow(StageState):
    stage_id: int
    size: int
    status: Status
    algorithm: str = Field(description="The second phase's name as it is shown: PPO, or a plug-in's.")
    bc_eval_coverage: float | None
    ppo_eval_coverage: float | None
    has_bc_best_checkpoint: bool
    has_ppo_best_checkpoint: bool
    last_eval: LastEval | None
    last_status_change_at_ms: int
    last_updated_ms: int
    prev_stage: int | None


class StageManager(FileManager[StageRow]):
    def rows(self) -> Iterator[StageRow]:
        return map(self.load, curriculum.listed_sizes())

    def load(self, size: int) -> StageRow:
        curriculum.check_listed(size)
        with unless_read_only():  # a listed stage gets its folder on first access
            curriculum.ensure_stage(size)
        state, last_eval = curriculum.read_state(size), None
        fields: JsonObject = {"stage_id": size, "size": size, "prev_stage": curriculum.previous_size(size)}
        fields["algorithm"] = StagePhase(size, "ppo").algorithm()
        for phase in PHASES:
            begun = state.has_begun(phase)
            index = checkpoints.read_index(StagePhase(size, phase)) if begun else CheckpointIndex.empty()
            last_eval = LastEval.of(phase, index) or last_eval
            fields |= {
                # The state is written after the checkpoint index, so it may be one save behind.
                f"{phase}_episode": max(state.episode_of(phase), index.episode_saved),
                f"{phase}_eval_coverage": index.latest[0].coverage if index.latest else None,
                f"has_{phase}_best_checkpoint": bool(index.best),
            }
        changed_at_ms = state.last_status_change_at_ms or state.updated_at_ms
        fields |= {"last_status_change_at_ms": changed_at_ms, "last_updated_ms": changed_at_ms}
        if last_eval:
            fields |= {
                "last_eval_coverage": last_eval.coverage,
                "last_updated_ms": max(changed_at_ms, last_eval.created_at_ms),
            }
        return StageRow.combining(
            state, **fields, status=stage_status(state.bc_status, state.ppo_status), last_eval=last_eval
        )


class Stage(FileModel):
    """One board size of the curriculum."""

    objects: ClassVar[StageManager] = StageManager(StageRow, key="stage_id", label="Stage {stage_id}")


class PhaseRow(Fields):
    id: str
    trial: str | None = None
    stage_id: int
    phase: PhaseName
    algorithm: str = Field(description="The phase's name as it is shown: BC, PPO, or a plug-in's.")
    status: Status
    skipped: bool = Field(default=False, description="A BC that the stage went without.")
    episode_count: int = 0
    best_coverage: float | None = None
    run_id: str | None = Field(default=None, description="Changes when the phase is reset and restarted.")
    recipe: str | None = None
    seed: int | None = None
    network: str | None = None
    device: str | None = None


class PhaseManager(FileManager[PhaseRow]):
    def rows(self) -> Iterator[PhaseRow]:
        return map(self.of, [*curriculum.phases_of(*curriculum.listed_sizes()), *every_trial_phase()])

    def of(self, folder: PhaseFolder) -> PhaseRow:
        row = PhaseRow(
            id=folder.key,
            trial=folder.trial,
            stage_id=folder.size,
            phase=folder.phase,
            algorithm=folder.algorithm(),
            status=folder.status(),
        )
        if not folder.has_begun():
            return row.replace(skipped=row.status == "completed")
        index, facts = checkpoints.read_index(folder), folder.facts()
        return row.replace(
            episode_count=max(folder.episodes_noted(), index.episode_saved),
            best_coverage=index.best[0].coverage if index.best else None,
            **(facts.model_dump(include={"run_id", "recipe", "seed", "network", "device"}) if facts else {}),
        )


class Phase(FileModel):
    """The BC or the second phase of a stage or a trial."""

    objects: ClassVar[PhaseManager] = PhaseManager(PhaseRow, key="id", label="Phase {id}")


class CheckpointRow(CheckpointEntry):
    key: str
    trial: str | None
    stage_id: int
    phase: PhaseName
    shelf: Shelf


class CheckpointManager(FileManager[CheckpointRow]):
    def rows(self) -> Iterator[CheckpointRow]:
        return (row for folder in every_begun_phase() for row in self.of(folder))

    def of(self, folder: PhaseFolder, shelf: Shelf | None = None) -> list[CheckpointRow]:
        """A phase's checkpoints: the best, then the latest from the newest down."""
        index = checkpoints.visible(folder)
        return [
            CheckpointRow.combining(
                one,
                key=f"{folder.key}-{on}-{one.id}",
                trial=folder.trial,
                stage_id=folder.size,
                phase=folder.phase,
                shelf=on,
            )
            for on in ([shelf] if shelf else SHELVES)
            for one in index.on(on)
        ]


class Checkpoint(FileModel):
    """Saved weights, with the score of their eval."""

    objects: ClassVar[CheckpointManager] = CheckpointManager(CheckpointRow, label="{stage_id}/{phase}/{id}")


class PinSummary(PinFacts):
    available: bool = Field(description="Its weights are there, and not cut short.")


class PinRow(PinSummary, PinRecord):
    key: str
    path: str


class PinManager(FileManager[PinRow]):
    def rows(self) -> list[PinRow]:
        return sorted(PinFolder.read_each(self.of), key=lambda pin: -pin.created_at_ms)

    def of(self, folder: PinFolder) -> PinRow:
        record = folder.read()
        path = relative(folder.file(record.form) or folder.record)
        return PinRow(**vars(record), key=folder.id, path=path, available=folder.is_available(record))


class Pin(FileModel):
    """A checkpoint kept under a name, with what is known of where it came from."""

    objects: ClassVar[PinManager] = PinManager(PinRow, label="{name}")


class ExperimentRow(Fields):
    number: int
    name: str
    note: str
    design: JsonObject
    variant_count: int
    trial_count: int
    created_at_ms: int


class ExperimentManager(FileManager[ExperimentRow]):
    def rows(self) -> Iterator[ExperimentRow]:
        for folder, one in ExperimentFolder.readable():
            counts = {"variant_count": len(one.variants), "trial_count": len(one.trials)}
            yield ExperimentRow.combining(one, **counts, number=folder.number, design=one.design.model_dump())


class Experiment(FileModel):
    """Named runs side by side, over seeds and settings."""

    objects: ClassVar[ExperimentManager] = ExperimentManager(ExperimentRow, key="number", label="{name}")
