"""How a teacher helped a phase: in its own training, and through the weights that it inherited.

A run stores the answer in `run.json`, and in each checkpoint, which takes it along wherever it is copied.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, get_args

from stages.formats.phase import PhaseFolder
from stages.formats.pins import PinFolder
from stages.storage import files, records
from stages.storage.headers import plain_values
from stages.storage.paths import data_root, is_plain_relative
from stages.terms import PHASES, PhaseName
from training import pretrained
from training.registry import NO_TEACHER
from training.runs.phase.description import MOST_GENERATIONS, Parent, RunDescription, stored_settings
from training.settings.phase import Settings
from training.settings.plugged import PPO, plug_ins_of

Help = Literal[
    "bc",
    "demonstrations",
    "masking",
    "shaping",
    "privileged_critic",
    "safety",
    "imitation",
    "hard_positions",
    "lookahead",
    "starts",
    "plug_in",
    "skills",
    "inherited",
    "unknown",
]
WAYS: tuple[Help, ...] = get_args(Help)
IN_WORDS: dict[Help, str] = {
    "bc": "BC on its moves",
    "demonstrations": "BC on demonstrations",
    "masking": "masking to its safe moves",
    "shaping": "shaping by its routes",
    "privileged_critic": "a critic that sees its routes",
    "safety": "the safety term",
    "imitation": "the imitation term",
    "hard_positions": "hard positions",
    "lookahead": "lookahead",
    "starts": "starting positions from its games",
    "plug_in": "a plug-in that asks it",
    "skills": "hand-written skills that make the moves",
}


def in_words(ways: list[Help]) -> str:
    known = ", ".join(IN_WORDS[way] for way in ways if way in IN_WORDS)
    sentences = [f"A teacher helped: {known}."] if known else []
    if "inherited" in ways:
        sentences.append("That includes its help to the inherited weights.")
    if "unknown" in ways:
        sentences.append("Part of these weights' past is not on record, and a teacher may have helped there.")
    return " ".join(sentences) or "No teacher helped."


def merged(ways: Iterable[object]) -> list[Help]:
    """In one order. A file may hold anything, and what is not ours counts as unknown."""
    found = {way if way in WAYS else "unknown" for way in ways}
    return [way for way in WAYS if way in found]


def of_settings(settings: Settings, phase: PhaseName) -> list[Help]:
    """Every use that `training/learner/build.py` makes of a teacher."""
    snake, bc, ppo = settings.snake, settings.bc, settings.ppo
    parts = plug_ins_of(settings, phase)
    uses: dict[Help, object] = {"plug_in": any(part.uses_teacher for part in parts)}
    if phase == "bc":
        uses |= {
            "bc": not bc.demos or bc.student_samples,
            "safety": bc.safety_weight,
            "hard_positions": bc.student_samples and (bc.hard_position_share or bc.opening_share),
        }
    elif snake.algorithm == PPO:
        has_streets = snake.teacher in ("streets", "tree")
        can_look_ahead = ppo.masking and has_streets and snake.network in ("compact", "compact2")
        uses |= {
            "masking": ppo.masking,
            "shaping": ppo.shaping,
            "privileged_critic": ppo.privileged_critic,
            "safety": ppo.safety_weight,
            "imitation": ppo.imitation_weight or ppo.handover_share,
            "hard_positions": ppo.hard_position_share,
            "lookahead": ppo.lookahead_share and can_look_ahead,
            "starts": ppo.environments > 1,
        }
    if snake.teacher == NO_TEACHER:  # masking and the safety term then know only which moves collide
        uses = {}
    uses |= {"demonstrations": phase == "bc" and bc.demos, "skills": any(part.skills for part in parts)}
    return merged(way for way, is_used in uses.items() if is_used)


def of_start(run: RunDescription, parent_file: Path | None) -> list[Help]:
    """For a run that is about to begin."""
    stamp = _stamp_in(parent_file) if parent_file else None
    return _with_parents(run, stamp)


def of_run(run: RunDescription) -> list[Help]:
    return _with_parents(run, None) if run.teacher_help is None else merged(run.teacher_help)


def of_phase(folder: PhaseFolder) -> list[Help]:
    """It must have begun."""
    facts = folder.facts()
    return merged(facts.teacher_help) if facts and facts.teacher_help is not None else _of_file(folder.run)


@files.cached_until_changed
def _of_file(path: Path) -> list[Help]:
    run = records.read_if_sound(path, RunDescription)
    return of_run(run) if run else ["unknown"]


def _stamp_in(checkpoint: Path) -> list[Help] | None:
    stamp = plain_values(checkpoint).get("teacher_help")
    return merged(stamp) if isinstance(stamp, list) else None


def _with_parents(run: RunDescription, stamp: list[Help] | None, depth: int = 0) -> list[Help]:
    """`stamp` is what the parent's file says. Without one, the parent's own run is looked for."""
    own, parent = of_settings(run.settings, run.phase), run.parent
    if parent is None:
        return own
    earlier = _of_parent(parent, depth) if stamp is None else stamp
    is_its_bc = (parent.type, parent.phase, run.phase) == ("best", "bc", "ppo")
    is_inherited = not is_its_bc and any(way in IN_WORDS for way in earlier)
    return merged([*own, *earlier, *(["inherited"] if is_inherited else [])])


def _of_parent(parent: Parent, depth: int) -> list[Help]:
    if parent.run_id is None or depth >= MOST_GENERATIONS:
        return ["unknown"]
    for shipped in pretrained.catalogue():
        if plain_values(shipped.checkpoint).get("run_id") == parent.run_id:
            settings = stored_settings(shipped.settings)
            return merged(way for phase in PHASES for way in of_settings(settings, phase))
    for run in _runs_to_try(parent):
        if run and run.run_id == parent.run_id:
            return _with_parents(run, None, depth + 1) if run.teacher_help is None else of_run(run)
    # Whichever release shipped them, they were cloned from a teacher.
    return ["bc", "unknown"] if parent.is_shipped else ["unknown"]


def _runs_to_try(parent: Parent) -> Iterator[RunDescription | None]:
    """The cheapest first: beside the checkpoint, in any phase, and in a pin, which outlives a reset."""
    if is_plain_relative(parent.path):
        place = parent.path.partition("/checkpoints/")[0]
        yield records.read_if_sound(data_root() / place / "run.json", RunDescription)
    home = parent.home()
    if home:
        yield records.read_if_sound(home.run, RunDescription)
    yield from PinFolder.read_each(lambda pin: records.checked(pin.read().run, RunDescription, pin.record))
