"""Where the user tells a command to write a file."""

from pathlib import Path

from stages.errors import BadParameter
from stages.storage import files


def check_destination(text: str, source: str) -> Path:
    """Refuse before the work begins. A link is followed, so that what it points to is replaced."""
    path = Path(text)
    with files.changing(path):
        if not text or text.endswith("/") or (path.exists() and not path.is_file()):
            raise BadParameter("bad_destination", f"Cannot write to {text!r}: give the name of a file.")
        if not path.parent.is_dir():
            raise BadParameter("bad_destination", f"Cannot write {text}: there is no folder {path.parent}.")
        if path.exists() and Path(source).exists() and path.samefile(source):
            raise BadParameter("bad_destination", f"Cannot write {text}: it is the file being exported.")
        return path.resolve()
