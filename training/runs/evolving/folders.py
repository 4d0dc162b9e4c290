"""Where the runs of the RL Loop lie."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stages.errors import MissingData
from stages.storage import files
from stages.storage.paths import PhaseFolder, TrainingFolder, data_root, run_dir
from training.algorithms.rl_loop.layout import RunFiles

POLICY_NAME = re.compile(r"evolve/([0-9]{1,9})/(best|latest|start)")


@dataclass(frozen=True)
class LoopFolder(TrainingFolder):
    number: int

    def __str__(self) -> str:
        return f"RL Loop run {self.number}"

    @property
    def root(self) -> Path:
        return data_root() / "evolve" / str(self.number)

    @property
    def files(self) -> RunFiles:
        return RunFiles(self.root)

    @property
    def runtime(self) -> Path:
        return run_dir() / f"evolve-{self.number}-runtime.json"

    def gymnasium_id(self) -> str | None:
        """None for Snake, and where the run's record is lost."""
        with suppress(MissingData):
            return files.read_json(self.run, {"env": str | None}).get("env")
        return None


RunFolder = PhaseFolder | LoopFolder


def loop_folders() -> list[LoopFolder]:
    """The newest first."""
    names = (path.name for path in files.children(data_root() / "evolve") if path.is_dir())
    numbers = (int(name) for name in names if re.fullmatch("[1-9][0-9]{0,8}", name))
    return [LoopFolder(number) for number in sorted(numbers, reverse=True)]


def find_folder(number: int) -> LoopFolder:
    if LoopFolder(number) not in loop_folders():
        raise MissingData("unknown_run", f"There is no RL Loop run {number}.")
    return LoopFolder(number)


def evolved_policy(name: str) -> Path | None:
    """The file that a name such as `evolve/3/best` stands for."""
    match = POLICY_NAME.fullmatch(name)
    if match is None:
        return None
    folder = find_folder(int(match[1]))
    if env := folder.gymnasium_id():
        raise MissingData("no_checkpoint", f"{folder} trained on {env}, so it has no Snake policy.")
    path = folder.files.policy(match[2])
    if not path.is_file():
        raise files.missing(path)
    return path
