"""Where a run's files lie. It imports nothing heavy, so the web process can use it."""

from dataclasses import dataclass
from pathlib import Path

VERSION = 1
JOURNALS = ("trajectories", "questions", "attributions", "metrics")


@dataclass(frozen=True)
class RunFiles:
    root: Path

    @property
    def state(self) -> Path:
        """All that a resume needs. It alone decides what counts as saved."""
        return self.root / "state.pt"

    @property
    def stats(self) -> Path:
        return self.root / "stats.json"

    @property
    def tensorboard(self) -> Path:
        return self.root / "tensorboard"

    def policy(self, which: str) -> Path:
        """`start`, `best` or `latest`."""
        return self.root / "policies" / f"{which}.pt"

    def journal(self, name: str) -> Path:
        return self.root / f"{name}.jsonl"
