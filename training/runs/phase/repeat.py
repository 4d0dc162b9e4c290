"""Training a phase again from its `run.json`, wherever that file has been taken."""

import shlex
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rollouts.game.terms import check_size
from rollouts.stored.demos import DemoFolder, Demonstrations
from stages.errors import BadParameter, MissingData, SnakeLabError, StateConflict
from stages.formats.phase import PhaseFolder
from stages.formats.pins import RUNS_CODE
from stages.storage import files, records
from stages.storage.paths import data_root, is_plain_relative, relative
from stages.terms import check_seed, episode_id, now_ms
from training import environment
from training.policies.names import NamedPolicy, find_policy
from training.runs.phase.description import Parent, Repeat, RunDescription, library_versions
from training.runs.phase.planning import Plan
from training.runs.phase.plug_in_sources import change_in_words, changed_since
from training.settings.phase import PHASE_SETTINGS, Settings
from training.settings.schema import Overrides, changes

MOST_THREADS = 1024
PARENT_FILE = "parent.pt"


@dataclass(frozen=True)
class Original:
    """The run that is to be repeated."""

    path: Path
    run: RunDescription
    teacher_is_named: bool = False  # on the command line, which is what lets its code run

    @classmethod
    def read(cls, path: Path) -> "Original":
        run = records.read(path, RunDescription)
        try:
            check_size(run.stage_id)
            check_seed(run.seed)
        except BadParameter as error:
            raise files.damaged(path, error.message.rstrip(".")) from None
        if run.threads is not None and not 1 <= run.threads <= MOST_THREADS:
            raise files.damaged(path, f"'threads' is not from 1 to {MOST_THREADS}")
        return cls(path, run)

    @property
    def _settings(self) -> Settings:
        """On the device that the run had, which decides the weights' last bits."""
        is_known = self.run.device in PHASE_SETTINGS.catalogue["snake.device"].words
        device = {"snake.device": self.run.device} if is_known else {}
        return PHASE_SETTINGS.apply(device, self.run.settings)

    def check_agrees(self, asked: Overrides) -> None:
        """A flag may say what the file says, and nothing else."""
        run = self.run
        stored = {"stage": str(run.stage_id), "phase": run.phase, "recipe": run.recipe, "seed": run.seed}
        new = {key: value for key, value in asked.items() if run.flags.get(key) != value}
        changed = changes(stored | run.values(), new)
        if changed:
            message = f"--from-run repeats a run as it was, but the flags differ: {'; '.join(changed)}."
            raise BadParameter("conflicting_flags", message)

    def caveats(self) -> Iterator[str]:
        run = self.run
        ignored = run.differences_from(environment.current().overrides)
        if ignored:
            yield f"It keeps the run's settings, though the environment differs: {'; '.join(ignored)}."
        if changed := changes(run.versions, library_versions()):
            yield f"The weights may not come out the same, since {'; '.join(changed)}."
        edited = sorted({*run.changed_plug_ins, *changed_since(run)})
        if edited:
            kept = "The run's plugins.json has what it trained with"
            yield f"The weights may not come out the same, since {change_in_words(edited)}. {kept}."
        if run.rounds is None:
            yield f"{self.path.name} does not say how far its run got."
        elif run.unbroken and run.unbroken.rounds < run.rounds:
            yield f"The run was resumed after round {run.unbroken.rounds}: later rounds will differ."

    def is_being_repeated_in(self, folder: PhaseFolder) -> bool:
        """Any other run in `folder` is refused. An edited copy of a `run.json` still bears the same id."""
        if not folder.has_begun():
            return False
        found, run = records.read_if_sound(folder.run, RunDescription), self.run
        repeats = found and found.repeat_of and found.repeat_of.run_id == run.run_id
        if found and repeats and (found.seed, found.settings) == (run.seed, self._settings):
            return True
        message = f"{folder} has already started in {data_root()}. Set SNAKE_DATA_DIR to a fresh folder."
        raise StateConflict("already_started", message)

    def plan(self, folder: PhaseFolder, parent: str | None = None) -> Plan:
        """`parent` is a POLICY. Without one, the places where the parent may still be are tried."""
        run = self.run
        if run.parent is None and parent is not None:
            raise BadParameter("wrong_parent", f"{folder} started from new weights: leave --parent out.")
        repeat = run.replace(
            run_id=uuid.uuid4().hex,
            settings=self._settings,
            created_at_ms=now_ms(),
            versions=library_versions(),
            repeat_of=Repeat(
                run_id=run.run_id, device=run.device, threads=run.threads, unbroken=run.unbroken
            ),
            parent=run.parent and run.parent.replace(path=relative(folder.parent_weights)),
            **dict.fromkeys(("device", "threads", "rounds", "unbroken")),
        )
        return Plan(
            repeat,
            self._find_parent(folder, run.parent, parent) if run.parent else None,
            self._find_teacher(),
            self._find_demos(),
        )

    def _find_demos(self) -> Demonstrations | None:
        if self.run.demos_sha256 is None:
            return None
        beside, name = self.path.with_name("demos.json"), self.run.settings.bc.demos
        with suppress(MissingData):
            demos = (
                records.read(beside, Demonstrations) if beside.exists() else DemoFolder.find(name).snapshot()
            )
            if demos.digest == self.run.demos_sha256:
                return demos
        raise MissingData(
            "demos_missing", f"The run learned from {name!r}: put its demos.json beside {self.path}."
        )

    def _find_teacher(self) -> NamedPolicy | None:
        if (known := self.run.teacher) is None:
            return None
        if known.form in RUNS_CODE and not self.teacher_is_named:
            advice = (
                f"If you trust it, add --set snake.teacher={shlex.quote(self.run.settings.snake.teacher)}."
            )
            raise BadParameter("untrusted_teacher", f"The run's teacher runs code. {advice}")
        beside = NamedPolicy.kept_at(self.path.with_name("teacher"), known)
        if beside.file is None or beside.file.is_file():
            return beside
        name = known.name if known.kind == "pretrained" else self.run.settings.snake.teacher
        found = find_policy(name, or_file=self.teacher_is_named)
        if found.known.form != known.form:
            raise BadParameter("bad_policy", f"{found.name} is no longer the teacher that the run had.")
        return found

    def _find_parent(self, folder: PhaseFolder, parent: Parent, given: str | None) -> Path:
        started = f"{folder} started from {parent.policy_name}"
        if given is not None:
            path = find_policy(given, or_file=True).weights()
            if fault := _difference(path, parent):
                raise BadParameter("wrong_parent", f"{started}, and {given} is not that: {fault}.")
            return path
        for path in self._places_of(parent):
            with suppress(MissingData):
                if _difference(path, parent) is None:
                    return path
        advice = f"Give it with --parent: it is the {PARENT_FILE} of that phase."
        raise MissingData("parent_missing", f"{started}, which is not beside {self.path}. {advice}")

    def _places_of(self, parent: Parent) -> Iterator[Path]:
        # A download has the same prefix as the run's own file.
        yield self.path.with_name(self.path.name.replace("run.json", "") + PARENT_FILE)
        yield self.path.with_name(PARENT_FILE)
        if is_plain_relative(parent.path):
            yield from (root / parent.path for root in self.path.resolve().parents)
        with suppress(SnakeLabError):
            yield find_policy(parent.policy_name).weights()


def _difference(path: Path, parent: Parent) -> str | None:
    # Not at the top, so that the other refusals do not wait for torch.
    from training.policies.checkpoints import read_checkpoint, weights_digest

    checkpoint = read_checkpoint(path)
    if parent.network not in (None, checkpoint["network"]):
        return f"it holds the {checkpoint['network']} network, not {parent.network}"
    if parent.weights_sha256:
        return None if weights_digest(checkpoint) == parent.weights_sha256 else "its weights are others"
    # A run that had not read its parent yet knows it only by its run and its episode.
    episode = episode_id(checkpoint.get("counters", {}).get("episode", 0))
    same = parent.run_id in (None, checkpoint.get("run_id")) and parent.id in (None, episode)
    return None if same else "it is of another run or episode"
