"""What a data folder holds, as its readers see it and as bytes."""

import json
import os
from functools import cache
from pathlib import Path

import jsonschema

from rollouts.models import Rollout
from stages.formats import checkpoints
from stages.formats.curriculum import StageFolder, StagePhase
from stages.models import Checkpoint, Stage

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"


@cache
def validator(name):
    return jsonschema.Draft7Validator(json.loads((SCHEMAS / f"{name}.json").read_text()))


def use_data_dir(folder):
    """Until the test ends."""
    os.environ["SNAKE_DATA_DIR"] = str(folder)


def stage_dir(size):
    return StageFolder(size).root


def state_path(size):
    return StageFolder(size).state


def as_read(size=10, phase="bc"):
    """All that the API can show of a phase, less the times. Every file that is listed must open."""
    stage = Stage.objects.load(size)
    games = {source: Rollout.objects.of(StagePhase(size, phase), source) for source in ("eval", "manual")}
    return {
        "episode": getattr(stage, f"{phase}_episode"),
        "coverage": stage.last_eval_coverage,
        "has_best": getattr(stage, f"has_{phase}_best_checkpoint"),
        "checkpoints": [
            (row.shelf, row.file().stem) for row in Checkpoint.objects.of(StagePhase(size, phase))
        ],
        "metrics": episodes(size, phase),
        **{source: sorted(map(_identity, rows)) for source, rows in games.items()},
    }


def _identity(rollout):
    return rollout.rollout_id, rollout.is_best, rollout.read()["meta"]["seed"]


def episodes(size=10, phase="bc"):
    return [line.episode for line in checkpoints.newest_metrics(StagePhase(size, phase), 10_000)]


def raw_lines(folder):
    return [json.loads(line) for line in folder.metrics.read_text().splitlines()]


def contents(root):
    """Every file's bytes, and every folder. Empty lock files are no data."""
    paths = (path for path in root.rglob("*") if path.suffix != ".lock")
    return {path: path.is_file() and path.read_bytes() for path in paths}


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def edit_json(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


DAMAGES = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "binary": lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n\xff\x00"),
    "other json": lambda path: path.write_text('{"name": "not ours", "best": 3, "stages": ["x"]}'),
    "a list": lambda path: path.write_text("[1, 2]"),
}
