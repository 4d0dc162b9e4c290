"""Names such as `10/ppo/eval/best`, which stand for a recorded game."""

import os
import re
from contextlib import suppress
from pathlib import Path

from rollouts import schema
from rollouts.brought import brought_rollout
from rollouts.recording import read_rollout
from rollouts.stored.demos import DemoFolder, read_demo
from rollouts.stored.listing import SOURCES, games_of, read_game
from stages.errors import BadParameter, SnakeLabError
from stages.formats.experiments import TRIAL_NAME, find_phase
from stages.formats.pins import RUNS_CODE
from stages.terms import check_choice
from training import pretrained
from training.policies.names import NamedPolicy, find_policy
from training.runs.explaining import checkpoint_of
from training.runs.kinds.comparison import ComparisonFolder

EXAMPLES = "10/ppo/eval/best, 10/bc/manual/latest, 10/ppo/eval/000000012-3 or pretrained:10"


def _of_phase(trial: str | None, size: str, phase: str, source: str, which: str) -> schema.Rollout:
    folder, kind = find_phase(int(size), phase, trial), check_choice("source", source, SOURCES)
    rows = games_of(folder, kind)
    if rows and which == "best":
        which = min(rows, key=lambda row: (not row.is_best, -row.coverage, row.steps)).rollout_id
    elif rows and which == "latest":
        which = min(rows, key=lambda row: (-row.created_at_ms, row.rollout_id)).rollout_id
    return read_game(folder, kind, which)


OF_A_PHASE = re.compile(rf"(?:({TRIAL_NAME})/)?([0-9]{{1,9}})/([^/.]+)/(eval|manual)/([^/.]+)")
OF_A_COMPARISON = re.compile(r"compare/([^/]+)/([0-9]{1,9})/([0-9]{1,9})")
OF_A_SET = re.compile(r"demos/([^/]+)/([^/.]+)")


def named_game(name: str) -> schema.Rollout:
    """A name is never taken for a path."""
    if match := OF_A_PHASE.fullmatch(name):
        return _of_phase(*match.groups())
    if match := OF_A_COMPARISON.fullmatch(name):
        return ComparisonFolder.find(match[1]).read_game(int(match[2]), int(match[3]))
    if match := OF_A_SET.fullmatch(name):
        return read_demo(DemoFolder.find(match[1]).game_file(match[2]))
    if name.startswith(pretrained.PREFIX):
        return read_rollout(pretrained.find(name).game)
    raise BadParameter("bad_game", f"{name!r} names no game. A name is like {EXAMPLES}.")


def _is_file(source: str) -> bool:
    return source.endswith(".json") or os.path.isfile(source)  # noqa: PTH113 (never raises)


def named_or_file(source: str) -> schema.Rollout:
    return brought_rollout(Path(source)) if _is_file(source) else named_game(source)


def is_game(source: str) -> bool:
    """Where it might also be a policy's name or file."""
    is_name = any(pattern.fullmatch(source) for pattern in (OF_A_PHASE, OF_A_COMPARISON, OF_A_SET))
    return is_name or source.startswith(pretrained.PREFIX) or source.lower().endswith(".json")


def title_of(source: str) -> str:
    """For someone else to read, so without a file's folders."""
    return Path(source).name if _is_file(source) else source


def player_of(source: str, game: schema.Rollout) -> NamedPolicy:
    """A file may name its policy, but never one that runs code."""
    if match := OF_A_PHASE.fullmatch(source):
        folder = find_phase(int(match[2]), match[3], match[1])
        return find_policy(f"{folder.name}/{checkpoint_of(folder, game).id}")
    if match := OF_A_COMPARISON.fullmatch(source):
        return ComparisonFolder.find(match[1]).player(int(match[2]))
    stated = game["meta"].get("policy")
    with suppress(SnakeLabError):
        if isinstance(stated, str) and (named := find_policy(stated)).known.form not in RUNS_CODE:
            return named
    hint = f" The file says that {stated!r:.110} played it." if stated else ""
    raise BadParameter("bad_policy", f"Give --policy, to play on from the game's positions.{hint}")
