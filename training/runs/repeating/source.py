"""The run that is to be repeated, and how today's circumstances differ from its own."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from rollouts.game.terms import check_size
from stages.errors import BadParameter
from stages.storage import files
from stages.storage.files import Shape
from stages.storage.paths import PhaseFolder
from stages.terms import PHASES, check_choice
from training.runs.description import SHAPE, RunDescription, library_versions, parse_run
from training.runs.planning import check_seed
from training.settings.phase import PHASE_SETTINGS
from training.settings.schema import Overrides, changes

PLACED: Shape = {"stage_id": int, "phase": str, **SHAPE}
MOST_THREADS = 1024


@dataclass(frozen=True)
class Source:
    path: Path
    folder: PhaseFolder
    run: RunDescription

    def check_agrees(self, asked: Overrides) -> None:
        """A flag may say what the file says, and nothing else."""
        where = {"stage": str(self.folder.size), "phase": self.folder.phase}
        stored = (
            where
            | {"recipe": self.run.recipe, "seed": self.run.seed}
            | PHASE_SETTINGS.flatten(self.run.settings)
        )
        if changed := changes(stored, {name: value for name, value in asked.items() if value is not None}):
            message = f"--from-run repeats a run as it was, but the flags differ: {'; '.join(changed)}."
            raise BadParameter("conflicting_flags", message)

    def caveats(self) -> list[str]:
        run, found = self.run, []
        if ignored := changes(PHASE_SETTINGS.flatten(run.settings), settings.SNAKE_OVERRIDES):
            found.append(
                f"It keeps the run's settings, though the environment differs: {'; '.join(ignored)}."
            )
        if changed := changes(run.versions, library_versions()):
            found.append(f"The weights may not come out the same, since {'; '.join(changed)}.")
        if run.rounds is None:
            found.append(f"{self.path.name} does not say how far its run got.")
        elif run.unbroken and run.unbroken.rounds < run.rounds:
            found.append(f"The run was resumed after round {run.unbroken.rounds}: later rounds will differ.")
        return found


def read_source(path: Path) -> Source:
    document = files.read_json(path, PLACED)
    run = parse_run(document, path)
    try:
        folder = PhaseFolder(
            check_size(document["stage_id"]), check_choice("phase", document["phase"], PHASES)
        )
        check_seed(run.seed)
    except BadParameter as error:
        raise files.damaged(path, error.message.rstrip(".")) from None
    if run.threads is not None and not 1 <= run.threads <= MOST_THREADS:
        raise files.damaged(path, f"'threads' is not from 1 to {MOST_THREADS}")
    if run.parent is None and folder.phase == "ppo":
        raise files.damaged(path, "it is of PPO, but names no parent")
    return Source(path, folder, run)
