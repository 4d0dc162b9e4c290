"""Finds the very weights that a run started from."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from stages.errors import BadParameter, MissingData, SnakeLabError
from stages.storage.files import Document
from stages.storage.paths import is_plain_relative
from stages.terms import episode_id
from training.policies.checkpoints import read_checkpoint, weights_digest
from training.runs.lineage import known_facts, name_of
from training.runs.policy_names import resolve_policy
from training.runs.repeating.source import Source


def find_parent(source: Source, given: str | None) -> Path | None:
    """`given` is a POLICY. Without one, the places where the parent may still be are tried."""
    if source.run.parent is None:
        if given is not None:
            raise BadParameter(
                "wrong_parent", f"{source.folder} started from new weights: leave --parent out."
            )
        return None
    [parent] = known_facts([source.run.parent])
    started = f"{source.folder} started from {name_of(parent)}"
    if given is not None:
        path = Path(resolve_policy(given))
        if fault := _fault(path, parent):
            raise BadParameter("wrong_parent", f"{started}, and {given} is not that: {fault}.")
        return path
    for path in _places(source, parent):
        with suppress(MissingData):
            if _fault(path, parent) is None:
                return path
    advice = f"Give it with --parent: it is the {source.folder.parent_weights.name} of that phase."
    raise MissingData("parent_missing", f"{started}, which is not beside {source.path}. {advice}")


def _places(source: Source, parent: Document) -> Iterator[Path]:
    # A download has the same prefix as the run's own file.
    yield source.path.with_name(source.path.name.replace("run.json", "") + source.folder.parent_weights.name)
    yield source.path.with_name(source.folder.parent_weights.name)
    stored = (source.run.parent or {})["path"]
    if is_plain_relative(stored):
        yield from (root / stored for root in source.path.resolve().parents[3:4])
    with suppress(SnakeLabError):
        yield Path(resolve_policy(name_of(parent)))


def _fault(path: Path, parent: Document) -> str | None:
    checkpoint = read_checkpoint(path)
    if parent.get("network", checkpoint["network"]) != checkpoint["network"]:
        return f"it holds the {checkpoint['network']} network, not {parent['network']}"
    if "weights_sha256" in parent:
        return None if weights_digest(checkpoint) == parent["weights_sha256"] else "its weights are others"
    # A run that had not read its parent yet knows it only by its run and its episode.
    own = {
        "run_id": checkpoint.get("run_id"),
        "id": episode_id(checkpoint.get("counters", {}).get("episode", 0)),
    }
    same = all(parent.get(name, value) == value for name, value in own.items())
    return None if same else "it is of another run or episode"
