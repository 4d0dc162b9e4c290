"""A phase's copy of its plug-ins' source, and what has changed since it last trained."""

import hashlib
from pathlib import Path

from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.storage.records import Record
from training.registry import Part
from training.runs.phase.description import PlugInFacts, RunDescription
from training.settings.plugged import plug_ins_of


class Source(PlugInFacts):
    from_episode: int  # of the weights that it first trained
    source: str  # its whole file, or its notebook's cell


class Sources(Record):
    """`plugins.json`. A plug-in that changed between resumes is there once for each version."""

    plug_ins: list[Source]


def _facts(part: Part) -> PlugInFacts:
    digest = hashlib.sha256(part.source.encode(errors="replace")).hexdigest()
    return PlugInFacts(
        kind=part.kind, name=part.name, file=Path(part.file).name, line=part.line, sha256=digest
    )


def changed_since(run: RunDescription) -> list[str]:
    """The names of its plug-ins that are now loaded from another source."""
    then = {(facts.kind, facts.name): facts.sha256 for facts in run.plug_ins}
    now = map(_facts, plug_ins_of(run.settings, run.phase))
    changed = (facts for facts in now if then.get((facts.kind, facts.name), facts.sha256) != facts.sha256)
    return sorted({facts.name for facts in changed})


def change_in_words(names: list[str]) -> str:
    return f"the source of the plug-in{'s' * (len(names) > 1)} {', '.join(names)} has changed"


def keep_sources(folder: PhaseFolder, run: RunDescription, episode: int) -> RunDescription:
    """Copy in what is about to train, and return the run as it then stands."""
    parts = plug_ins_of(run.settings, run.phase)
    stored = records.read_if_sound(folder.plug_ins, Sources)
    kept = stored.plug_ins if stored else []
    newest = {(source.kind, source.name): source.sha256 for source in kept}
    added = [
        Source.combining(_facts(part), from_episode=episode, source=part.source)
        for part in parts
        if newest.get((part.kind, part.name)) != _facts(part).sha256
    ]
    if added:
        records.write(folder.plug_ins, Sources(plug_ins=[*kept, *added]))
    changed = sorted({*run.changed_plug_ins, *changed_since(run)})
    return run.replace(plug_ins=[*map(_facts, parts)], changed_plug_ins=changed)
