"""Policies by name: the one resolver for the commands, the API and Python. Only loading needs torch."""

import os
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.formats import checkpoints, pins
from stages.formats.checkpoints import CheckpointEntry
from stages.formats.curriculum import begun_phases
from stages.formats.experiments import TRIAL_NAME, ExperimentFolder, find_phase
from stages.formats.phase import PhaseFolder, RunFacts
from stages.formats.pins import BOT_FORMS, SUFFIXES, PinFolder, PinRecord, PolicyFacts
from stages.formats.rl_loop import POLICIES, LoopFolder
from stages.storage import files, records
from stages.storage.headers import is_readable, read_header, read_whole
from stages.storage.paths import locate, relative
from stages.storage.records import JsonObject, Maybe
from stages.terms import SHELVES, episode_id, folded, now_ms
from training import pretrained
from training.policies.outside import bot_code
from training.policies.outside.bot_code import Code, Program
from training.policies.outside.bundles import code_in, manifest_of
from training.registry import BOTS, TEACHERS

if TYPE_CHECKING:
    from training.policies.policy import Policy

TEACHER, BOT = "teacher:", "bot:"
EXAMPLES = "10/ppo/best, 10/bc/000000012, pretrained:10, teacher:tree, bot:greedy or a pin's name"
OF_A_PHASE = re.compile(rf"(?:({TRIAL_NAME})/)?([0-9]{{1,9}})/([^/.]+)/([^/.]+)")
BUILT_IN: dict[str, Collection[str]] = {TEACHER: TEACHERS, BOT: BOTS}
OF_CODE = re.compile(r"(.+\.py|\w+(?:\.\w+)*):(\w+(?:\.\w+)*)", re.IGNORECASE)
FORMS = {suffix: form for form, suffix in SUFFIXES.items()}
SB3_WEIGHTS = "policy.pth"
OF_THE_LOOP = re.compile(rf"evolve/([0-9]{{1,9}})/({'|'.join(POLICIES)})")


class PolicyRow(PolicyFacts):
    kind: Literal["pretrained", "pin", "checkpoint", "evolved", "teacher", "bot", "outside"]
    experiment: Maybe[str] = Field(default=None, description="A trial's experiment, variant and seed.")


@dataclass(frozen=True)
class NamedPolicy:
    known: PolicyRow  # without a look into its file
    file: Path | None = None  # what is built in has none
    run: JsonObject | Path | None = None  # the `run.json` that trained it
    code: Code | Program | None = None  # a bot's, in place of a file
    is_scratch: bool = False  # its file is a job's copy, which an error should not name

    @classmethod
    def kept_at(cls, stem: Path, known: PolicyFacts) -> "NamedPolicy":
        """The copy that `keep_at` made."""
        row = known if isinstance(known, PolicyRow) else PolicyRow.model_validate(known.model_dump())
        has_file = row.form in SUFFIXES and row.kind != "teacher"
        return cls(row, stem.with_suffix(SUFFIXES[row.form]) if has_file else None)

    @property
    def name(self) -> str:
        return self.known.name

    def weights(self) -> Path:
        """Those of a network of ours, which can be trained further and exported."""
        if self.known.kind == "teacher":
            raise BadParameter("bad_policy", f"{self.name} is a planner, not a network: it has no weights.")
        if self.file is None or self.known.form != "checkpoint":
            advice = "To learn from it, make it BC's teacher with --set snake.teacher."
            raise BadParameter(
                "bad_policy", f"{self.name} is not a Snake Lab network, so it only plays. {advice}"
            )
        return self.file

    def summary(self) -> PolicyRow:
        if self.file is None or self.known.form != "checkpoint":
            return self.known
        header = read_header(self.file)
        stated = header.model_dump(exclude={"vit", "view", "learned_seeds"}, exclude_none=True)
        return self.known.replace(**stated, assisted=bool(header.skills) or None)

    def load(self) -> "Policy":
        try:
            if self.known.form in BOT_FORMS:
                return self._bot()
            return self._model(self.file) if self.file else self._built_in()
        except SnakeLabError as error:
            if not (self.is_scratch and self.file):
                raise
            message = error.message.replace(str(self.file), self.name).replace(relative(self.file), self.name)
            raise type(error)(error.reason, message) from error

    def has_memory(self) -> bool:
        """Whether it is a bot that plays one game at a time. A pinned one is not run to find out."""
        if self.known.form not in BOT_FORMS:
            return False
        if self.file:
            return manifest_of(self.file).has_memory
        from training.policies.outside.game_bots import GameBot

        return isinstance(self.load(), GameBot)

    def copy(self) -> tuple[PolicyRow, bytes]:
        """What is known of it, and all that it needs to play."""
        if self.code:
            from training.policies.outside.loading import bundle_of

            return self.known, bundle_of(self.name, self.code)
        if self.file is None:
            return self.known, b""
        if self.known.form == "checkpoint":
            content = read_whole(self.file)
            return self.summary(), content
        known = self.known
        if known.kind == "outside":  # only loading it tells
            known = known.replace(size=(policy := self.load()).size, assisted=policy.assisted or None)
        if known.form == "sb3":
            from training.policies.outside.sb3_files import SavedModel

            return known, SavedModel(self.name, self.file).whole()
        if known.form == "onnx":
            from training.policies.outside.onnx_policy import read_onnx

            return known, read_onnx(self.file)
        return known, files.read_bytes(self.file)

    def keep_at(self, stem: Path) -> PolicyRow:
        known, content = self.copy()
        if path := NamedPolicy.kept_at(stem, known).file:
            files.write_bytes(path, content)
        return known

    def pin(self, name: str) -> PinFolder:
        if self.known.kind == "teacher":
            self.weights()
        if folded(name) in TEACHERS or folded(name).endswith((*SUFFIXES.values(), ".py")):
            fault = "may not be a teacher's, or end as a policy's file does"
            raise BadParameter("bad_pin_name", f"{name!r:.80} will not do: a pin's name {fault}.")
        known, content = self.copy()
        facts = known.model_dump(exclude={"name", "kind", "experiment"})
        # Weights are of use even when the record of their run is lost.
        run = records.read_if_sound(self.run, JsonObject) if isinstance(self.run, Path) else self.run
        return pins.write_pin(
            PinRecord(**facts, name=name, source=self.name, created_at_ms=now_ms(), run=run), content
        )

    def _built_in(self) -> "Policy":
        from training.policies.policy import BaselinePolicy, TeacherPolicy

        if self.known.kind == "teacher":
            return TeacherPolicy(self.name.removeprefix(TEACHER))
        return BaselinePolicy(str(self.known.network).removeprefix(BOT))

    def _bot(self) -> "Policy":
        from training.policies.outside.loading import load_bot

        return load_bot(self.name, self.code or code_in(Path(str(self.file))))

    def _model(self, file: Path) -> "Policy":
        if self.known.form == "onnx":
            from training.policies.outside.onnx_policy import OnnxPolicy, read_onnx

            return OnnxPolicy(self.name, read_onnx(file))
        if self.known.form == "sb3":
            _check_is_not_zipped_code(self.name, file)
            from training.policies.outside.sb3_files import SavedModel
            from training.policies.outside.sb3_policy import Sb3Policy

            saved = SavedModel(self.name, file)
            return Sb3Policy.of(self.name, saved.network, saved.normalizer, saved.data)
        from training.policies.network_policy import NetworkPolicy

        return NetworkPolicy.read(file)


def find_policy(name: str, *, or_file: bool = False) -> NamedPolicy:
    """Only with `or_file` may `name` be a path, a module or a program. So a request may say anything."""
    named = _of_the_lab(name)
    is_file = or_file and os.path.isfile(name)  # noqa: PTH113 (never raises)
    if named and is_file:
        message = (
            f"{name!r} is both a file and a {named.known.kind}: write ./{name} for the file, or rename it."
        )
        raise BadParameter("bad_policy", message)
    named = named or (_outside(name, is_file) if or_file else None)
    if named is None:
        raise BadParameter(
            "bad_policy", f"There is no policy named {name!r:.100}. Names are such as {EXAMPLES}."
        )
    return named


def _of_the_lab(name: str) -> NamedPolicy | None:
    if name.startswith((TEACHER, BOT)):
        return _built_in(name)
    if name.startswith(pretrained.PREFIX):
        return _pretrained(pretrained.find(name))
    if match := OF_A_PHASE.fullmatch(name):
        folder, which = find_phase(int(match[2]), match[3], match[1]), match[4]
        which = episode_id(int(which)) if which.isdecimal() and len(which) < 9 else which
        entry = checkpoints.find(folder, which)
        return _of_phase(name, folder, folder.facts(), entry, entry.file())
    if match := OF_THE_LOOP.fullmatch(name):
        return _evolved(LoopFolder.find(int(match[1])), match[2])
    if pins.name_fault(name) is None and (pin := PinFolder.named(name)).exists():
        if not pin.is_available(record := pin.read()) and record.form != "checkpoint":
            raise files.damaged(pin.file(record.form) or pin.record, "it is missing, or has changed")
        found = _of_pin(pin, record)
        return replace(found, file=found.file and locate(relative(found.file)))
    return None


def named_or_file(source: str | PathLike[str]) -> NamedPolicy:
    return find_policy(source, or_file=True) if isinstance(source, str) else of_file(Path(source))


def _built_in(name: str) -> NamedPolicy:
    kind, _, own = name.partition(":")
    if own not in (names := BUILT_IN[f"{kind}:"]):
        known = ", ".join(f"{kind}:{one}" for one in sorted(names))
        hint = f" A file is written {kind}.py:{own}." if kind == "bot" else ""
        raise BadParameter("bad_policy", f"There is no {kind} {own!r:.80}; there are {known}.{hint}")
    if kind == "teacher":
        return NamedPolicy(PolicyRow(name=name, kind="teacher", form="built_in"))
    return NamedPolicy(PolicyRow(name=name, kind="bot", form="built_in", network=name))


def _outside(name: str, is_file: bool) -> NamedPolicy | None:
    if name.startswith(bot_code.PROGRAM):
        return _of_bot(name, bot_code.program_at(name))
    match = OF_CODE.fullmatch(name)
    if match and not is_file:
        return _of_code(name, *match.groups())
    is_folder = os.path.isdir(name)  # noqa: PTH112 (never raises)
    has_suffix = Path(name).suffix.lower() in (*FORMS, ".py")
    return of_file(Path(name)) if is_file or is_folder or has_suffix or pins.name_fault(name) else None


def _of_code(name: str, source: str, attribute: str) -> NamedPolicy:
    if source.lower().endswith(".py"):
        source = str(_existing(Path(source)))
    return _of_bot(name, bot_code.code_at(source, attribute))


def _of_bot(name: str, code: Code | Program) -> NamedPolicy:
    form: pins.Form = "program" if isinstance(code, Program) else "python"
    return NamedPolicy(PolicyRow(name=name, kind="outside", form=form, network=form), code=code)


def _existing(path: Path) -> Path:
    if not os.path.isfile(found := os.path.expanduser(path)):  # noqa: PTH111, PTH113 (never raise)
        raise MissingData("checkpoint_missing", f"There is no file {path}.")
    return Path(found).absolute()


def of_entrant(path: Path) -> NamedPolicy:
    """A file or a subfolder of a contest's folder, under its own name."""
    if os.path.isdir(path) or (_is_policy_file(path) and os.path.isfile(path)):  # noqa: PTH112, PTH113
        found = of_file(path)
        return replace(found, known=found.known.replace(name=path.name))
    if os.access(path, os.X_OK):
        return _of_bot(path.name, Program([f"./{path.resolve().name}"], path.resolve().parent))
    advice = f"A script in another language needs a folder, with its command in {bot_code.COMMAND_FILE}."
    raise BadParameter("bad_policy", f"{path.name} is not a bot, a model or an executable file. {advice}")


def is_one_bot(folder: Path) -> bool:
    return bot_code.entry_point(folder) is not None


def _is_policy_file(path: Path) -> bool:
    return path.suffix.lower() in (*FORMS, ".py") and not path.name.startswith(".")


def _of_folder(folder: Path) -> NamedPolicy:
    """By its entry point, or else by its only Python file or model."""
    folder = _unwrapped(folder)
    found = [path for path in files.children(folder) if _is_policy_file(path) and path.is_file()]
    found = [path for path in found if path.suffix.lower() == ".py"] or found
    entry = bot_code.entry_point(folder) or (found[0] if len(found) == 1 else None)
    if entry is None:
        wanted = f"{', '.join(bot_code.ENTRY_POINTS)}, or just one Python file or model"
        raise BadParameter("bad_policy", f"The folder {folder} holds no bot: it needs {wanted}.")
    return of_file(entry) if entry.suffix.lower() in FORMS else _of_bot(str(folder), bot_code.owner_of(entry))


def _unwrapped(folder: Path) -> Path:
    """Unzipping often leaves the work in a folder that is all that another holds."""
    inside = [path for path in files.children(folder) if not path.name.startswith((".", "__"))]
    is_wrapper = len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink()
    return _unwrapped(inside[0]) if is_wrapper else folder


def of_file(path: Path) -> NamedPolicy:
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        return _of_folder(path)
    if path.suffix.lower() == ".py":
        return _of_code(str(path), str(path), "")
    if (form := FORMS.get(path.suffix.lower(), "checkpoint")) == "checkpoint" or is_readable(path):
        _check_is_not_sb3(path)
        return NamedPolicy(PolicyRow(name=path.name, kind="checkpoint"), path)
    return NamedPolicy(PolicyRow(name=str(path), kind="outside", form=form, network=form), _existing(path))


def _check_is_not_sb3(path: Path) -> None:
    """SB3 adds no `.zip` to a name with a dot in it. A file whose name promises no code must run none."""
    if SB3_WEIGHTS in _members(path):
        message = f"{path} is a Stable-Baselines3 model, which runs code: if you trust it, name it .zip."
        raise BadParameter("bad_policy", message)


def _check_is_not_zipped_code(name: str, path: Path) -> None:
    members = _members(path)
    has_code = any(member.endswith((".py", bot_code.COMMAND_FILE)) for member in members)
    if has_code and SB3_WEIGHTS not in members:
        raise BadParameter("bad_policy", f"{name} holds code, and no Stable-Baselines3 model: unzip it.")


def _members(path: Path) -> list[str]:
    with suppress(Exception), zipfile.ZipFile(path) as archive:  # loading it says what else is wrong
        return archive.namelist()
    return []


def every_policy() -> Iterator[PolicyRow]:
    """Whatever can play: a damaged file, or the RL Loop's result in another environment, is left out."""
    for policy in _candidates():
        with suppress(MissingData):
            yield policy.summary()


def _candidates() -> Iterator[NamedPolicy]:
    yield from map(_pretrained, pretrained.catalogue())
    pinned = PinFolder.read_each(lambda pin: (pin, pin.read()))
    for pin, record in sorted(pinned, key=lambda pair: -pair[1].created_at_ms):
        with suppress(MissingData):
            if record.form == "checkpoint" or pin.is_available(record):
                yield _of_pin(pin, record)
    for folder in begun_phases():
        index, facts = checkpoints.read_index(folder), folder.facts()
        named = {shelf: index.on(shelf)[0] for shelf in SHELVES if index.on(shelf)}
        by_id = {entry.id: entry for entry in reversed(index.entries)}
        for which, entry in (*named.items(), *sorted(by_id.items(), key=lambda one: one[0], reverse=True)):
            yield _of_phase(f"{folder.name}/{which}", folder, facts, entry, entry.location)
    yield from _of_trials()
    for loop in LoopFolder.every():
        yield NamedPolicy(PolicyRow(name=f"{loop.name}/best", kind="evolved"), loop.policy("best"))
    yield from (_built_in(prefix + name) for prefix, names in BUILT_IN.items() for name in names)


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
        **entry.model_dump(include={"episode", "coverage", "games", "wins", "games_cut"}),
        **(run.model_dump(include={"run_id", "recipe", "seed"}) if run else {}),
    )
    return NamedPolicy(known, file, folder.run)


def _evolved(folder: LoopFolder, which: str) -> NamedPolicy:
    if env := folder.gymnasium_id():
        raise MissingData("no_checkpoint", f"{folder} trained on {env}, so it has no Snake policy.")
    if not (path := folder.policy(which)).is_file():
        raise files.missing(path)
    return NamedPolicy(PolicyRow(name=f"{folder.name}/{which}", kind="evolved"), path, folder.run)


def _of_pin(pin: PinFolder, record: PinRecord) -> NamedPolicy:
    known = PolicyRow(**record.model_dump(include=set(PolicyFacts.model_fields)), kind="pin")
    return NamedPolicy(known, pin.file(record.form), record.run)
