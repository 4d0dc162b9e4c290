"""A policy that has been found by its name: how it is described, loaded and copied."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from stages.errors import BadParameter
from stages.formats import pins
from stages.formats.pins import SUFFIXES, PinFolder, PinRecord, PolicyFacts
from stages.storage import files, records
from stages.storage.headers import read_header, read_whole
from stages.storage.records import JsonObject, Maybe
from stages.terms import folded, now_ms
from training.registry import TEACHERS

if TYPE_CHECKING:
    from training.policies.outside.bots import BotProcess
    from training.policies.policy import Policy

TEACHER, BOT = "teacher:", "bot:"


class PolicyRow(PolicyFacts):
    kind: Literal["pretrained", "pin", "checkpoint", "evolved", "teacher", "bot", "outside"]
    experiment: Maybe[str] = Field(default=None, description="A trial's experiment, variant and seed.")


@dataclass(frozen=True)
class NamedPolicy:
    known: PolicyRow  # without a look into its file
    file: Path | None = None  # what is built in has none
    run: JsonObject | Path | None = None  # the `run.json` that trained it
    code: tuple[str, str] | None = None  # in place of a file: a bot's source, and its attribute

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
        return self.known.replace(
            **read_header(self.file).model_dump(exclude={"vit", "learned_seeds"}, exclude_none=True)
        )

    def load(self) -> "Policy":
        if self.known.form != "python":
            return self._model(self.file) if self.file else self._built_in()
        bot = self._bot()
        bot.check_loads()
        return bot

    def copy(self) -> tuple[PolicyRow, bytes]:
        """What is known of it, and all that it needs to play."""
        if self.code:
            return self.known, self._bot().bundle()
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
        return known, self._onnx(self.file) if known.form == "onnx" else files.read_bytes(self.file)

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

    def _bot(self) -> "BotProcess":
        from training.policies.outside.bots import BotProcess
        from training.policies.outside.bundles import code_at, code_in

        return BotProcess(self.name, code_at(*self.code) if self.code else code_in(Path(str(self.file))))

    def _onnx(self, file: Path) -> bytes:
        from training.policies.outside.onnx_policy import read_onnx

        return read_onnx(file)

    def _model(self, file: Path) -> "Policy":
        if self.known.form == "onnx":
            from training.policies.outside.onnx_policy import OnnxPolicy

            return OnnxPolicy(self.name, self._onnx(file))
        if self.known.form == "sb3":
            from training.policies.outside.sb3_files import SavedModel
            from training.policies.outside.sb3_policy import Sb3Policy

            saved = SavedModel(self.name, file)
            return Sb3Policy.of(self.name, saved.network, saved.normalizer, saved.data)
        from training.policies.network_policy import NetworkPolicy

        return NetworkPolicy.read(file)
