"""The one resolver of policy names, for the commands, the API and Python. Only loading needs torch."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from stages.errors import BadParameter, MissingData
from stages.formats import checkpoints, pins
from stages.formats.checkpoints import CheckpointEntry
from stages.formats.curriculum import begun_phases
from stages.formats.experiments import TRIAL_NAME, ExperimentFolder, find_phase
from stages.formats.phase import PhaseFolder, RunFacts
from stages.formats.pins import PinFolder, PinRecord, PolicyFacts
from stages.formats.rl_loop import POLICIES, LoopFolder
from stages.storage import files, records
from stages.storage.headers import read_header, read_whole
from stages.storage.paths import locate, relative
from stages.storage.records import JsonObject, Maybe
from stages.terms import SHELVES, episode_id, now_ms
from training import pretrained
from training.registry import TEACHERS

if TYPE_CHECKING:
    from training.policies.policy import Policy

PolicyKind = Literal["pretrained", "pin", "checkpoint", "evolved", "teacher"]

EXAMPLES = "10/ppo/best, 10/bc/000000012, evolve/1/best, pretrained:10, teacher:tree or a pin's name"
TEACHER = "teacher:"
OF_A_PHASE = re.compile(rf"(?:({TRIAL_NAME})/)?([0-9]{{1,9}})/([^/.]+)/([^/.]+)")
OF_THE_LOOP = re.compile(rf"evolve/([0-9]{{1,9}})/({'|'.join(POLICIES)})")


class PolicyRow(PolicyFacts):
    kind: PolicyKind
    experiment: Maybe[str] = Field(
        default=None, description="For a trial's: its experiment, variant and seed."
    )


@dataclass(frozen=True)
class NamedPolicy:
    known: PolicyRow  # without a look into its file
    file: Path | None = None  # a teacher has none
    run: JsonObject | Path | None = None  # the `run.json` that trained it

    @property
    def name(self) -> str:
        return self.known.name

    def weights(self) -> Path:
        if self.file is None:
            raise BadParameter("bad_policy", f"{self.name} is a planner, not a network: it has no weights.")
        return self.file

    def summary(self) -> PolicyRow:
        stated = read_header(self.file).model_dump(exclude={"vit"}, exclude_none=True) if self.file else {}
        return self.known.replace(**stated)

    def load(self) -> "Policy":
        if self.file is None:
            from training.policies.policy import TeacherPolicy

            return TeacherPolicy(self.name.removeprefix(TEACHER))
        from training.policies.network_policy import NetworkPolicy

        return NetworkPolicy.read(self.file)

    def pin(self, name: str) -> PinFolder:
        weights, facts = (
            read_whole(self.weights()),
            self.summary().model_dump(exclude={"name", "kind", "experiment"}),
        )
        # Weights are of use even when the record of their run is lost.
        run = records.read_if_sound(self.run, JsonObject) if isinstance(self.run, Path) else self.run
        return pins.write_pin(
            PinRecord(**facts, name=name, source=self.name, created_at_ms=now_ms(), run=run), weights
        )


def find_policy(name: str, *, or_file: bool = False) -> NamedPolicy:
    """Only with `or_file` may `name` be a path. Without it, it is safe to pass what a request says."""
    if name.startswith(TEACHER):
        if name.removeprefix(TEACHER) not in TEACHERS:
            known = " and ".join(TEACHER + teacher for teacher in sorted(TEACHERS))
            raise BadParameter(
                "bad_policy", f"There is no teacher {name.removeprefix(TEACHER)!r}; there are {known}."
            )
        return NamedPolicy(PolicyRow(name=name, kind="teacher"))
    if name.startswith(pretrained.PREFIX):
        return _pretrained(pretrained.find(name))
    if match := OF_A_PHASE.fullmatch(name):
        folder, which = find_phase(int(match[2]), match[3], match[1]), match[4]
        which = episode_id(int(which)) if which.isdecimal() and len(which) < 9 else which
        entry = checkpoints.find(folder, which)
        return _of_phase(name, folder, folder.facts(), entry, entry.file())
    if match := OF_THE_LOOP.fullmatch(name):
        return _evolved(LoopFolder.find(int(match[1])), match[2])
    is_bare = pins.name_fault(name) is None
    if is_bare and (pin := PinFolder.named(name)).exists():
        return _of_pin(pin.read(), locate(relative(pin.weights)))
    if or_file and (not is_bare or os.path.isfile(name)):  # noqa: PTH113 (never raises)
        return of_file(Path(name))
    raise BadParameter("bad_policy", f"There is no policy named {name!r:.100}. Names are such as {EXAMPLES}.")


def named_or_file(source: str | PathLike[str]) -> NamedPolicy:
    """For Python programs, where a file that is there has always come before a name."""
    is_name = isinstance(source, str) and not os.path.isfile(source)  # noqa: PTH113 (never raises)
    return find_policy(os.fspath(source), or_file=True) if is_name else of_file(Path(source))


def of_file(path: Path) -> NamedPolicy:
    return NamedPolicy(PolicyRow(name=path.name, kind="checkpoint"), path)


def every_policy() -> Iterator[PolicyRow]:
    """Whatever can play: a damaged file, or the RL Loop's result in another environment, is left out."""
    for policy in _candidates():
        with suppress(MissingData):
            yield policy.summary()


def _candidates() -> Iterator[NamedPolicy]:
    yield from map(_pretrained, pretrained.catalogue())
    pinned = []
    for pin in PinFolder.every():
        with suppress(MissingData):
            pinned.append((pin.read(), pin.weights))
    for record, weights in sorted(pinned, key=lambda one: -one[0].created_at_ms):
        yield _of_pin(record, weights)
    for folder in begun_phases():
        index, facts = checkpoints.read_index(folder), folder.facts()
        named = {shelf: index.on(shelf)[0] for shelf in SHELVES if index.on(shelf)}
        by_id = {entry.id: entry for entry in reversed(index.entries)}
        for which, entry in (*named.items(), *sorted(by_id.items(), key=lambda one: one[0], reverse=True)):
            yield _of_phase(f"{folder.name}/{which}", folder, facts, entry, entry.location)
    yield from _of_trials()
    for loop in LoopFolder.every():
        yield NamedPolicy(PolicyRow(name=f"{loop.name}/best", kind="evolved"), loop.policy("best"))
    yield from (find_policy(TEACHER + teacher) for teacher in TEACHERS)


def _of_trials() -> Iterator[NamedPolicy]:
    """Only the best of each finished trial, since there may be hundreds."""
    for home, experiment in ExperimentFolder.readable():
        for trial in experiment.trials:
            folder = home.phases_of(trial)[-1]
            if folder.status() == "completed" and (best := _best_of_trial(folder.result, folder)):
                label = f"{experiment.name}: {experiment.variant_of(trial).label}, seed {trial.seed}"
                yield replace(best, known=best.known.replace(experiment=label))


@files.cached_until_changed
def _best_of_trial(result: Path, folder: PhaseFolder) -> NamedPolicy | None:
    for entry in checkpoints.read_index(folder).best:
        return _of_phase(f"{folder.name}/best", folder, folder.facts(), entry, entry.location)
    return None


def _pretrained(shipped: pretrained.Pretrained) -> NamedPolicy:
    score = shipped.score
    known = PolicyRow(name=shipped.name, kind="pretrained", recipe=shipped.recipe, seed=shipped.seed)
    known = known.replace(coverage=score.mean_coverage, games=score.games, wins=score.wins)
    run = {name: getattr(shipped, name) for name in ("command", "seed", "settings", "versions")}
    return NamedPolicy(known, shipped.checkpoint, run)


def _of_phase(
    name: str, folder: PhaseFolder, run: RunFacts | None, entry: CheckpointEntry, file: Path
) -> NamedPolicy:
    known = PolicyRow(
        name=name,
        kind="checkpoint",
        stage_id=None if folder.trial else folder.size,
        checkpoint_id=entry.id,
        **entry.model_dump(include={"episode", "coverage", "games", "wins"}),
        **(run.model_dump(include={"run_id", "recipe", "seed"}) if run else {}),
    )
    return NamedPolicy(known, file, folder.run)


def _evolved(folder: LoopFolder, which: str) -> NamedPolicy:
    if env := folder.gymnasium_id():
        raise MissingData("no_checkpoint", f"{folder} trained on {env}, so it has no Snake policy.")
    if not (path := folder.policy(which)).is_file():
        raise files.missing(path)
    return NamedPolicy(PolicyRow(name=f"{folder.name}/{which}", kind="evolved"), path, folder.run)


def _of_pin(record: PinRecord, weights: Path) -> NamedPolicy:
    return NamedPolicy(
        PolicyRow(**record.model_dump(include=set(PolicyFacts.model_fields)), kind="pin"), weights, record.run
    )
