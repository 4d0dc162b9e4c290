"""What an interrupted write leaves behind: a torn line, or a draft."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from snakeproj.doctor import mending
from snakeproj.doctor.findings import Finding, Repair
from stages.storage import files
from stages.storage.files import Shape
from stages.storage.lines import parse_record
from stages.storage.ownership import own_files
from stages.storage.paths import relative


def check_lines(path: Path, shape: Shape) -> Iterator[Finding]:
    lines = files.read_bytes(path).splitlines(keepends=True) if path.is_file() else []
    bad = [n for n, line in enumerate(lines, 1) if not (line.endswith(b"\n") and parse_record(line, shape))]
    if bad:
        cause = f"line {bad[0]} is cut short or foreign" + (f", and {len(bad) - 1} more" if bad[1:] else "")
        yield Finding(
            "problem", files.damaged(path, cause).message, partial(mending.drop_bad_lines, path, shape)
        )


def _is_our_draft(path: Path) -> bool:
    """Within a stage, a user may keep anything, whatever its name."""
    if not relative(path).startswith("stages/"):
        return True
    return path in own_files(path)


def check_drafts(root: Path, repair: Repair | None = None) -> Iterator[Finding]:
    """Unless told how to `repair` them, they are deleted."""
    if drafts := [path for path in root.rglob(f".*{files.DRAFT_SUFFIX}") if _is_our_draft(path)]:
        message = f"An interrupted write left {relative(drafts[0])}."
        yield Finding("problem", message, repair or (lambda: list(map(files.remove, drafts))))
