"""Names such as `10/ppo/eval/best`, which stand for a recorded game."""

import re
from collections.abc import Callable

from rollouts import schema
from rollouts.models import SOURCES, Rollout
from rollouts.recording import read_rollout
from stages.errors import BadParameter
from stages.formats.experiments import TRIAL_NAME, find_phase
from stages.terms import check_choice
from training import pretrained
from training.runs.kinds.comparison import ComparisonFolder

EXAMPLES = "10/ppo/eval/best, 10/bc/manual/latest, 10/ppo/eval/000000012-3 or pretrained:10"


def _of_phase(trial: str | None, size: str, phase: str, source: str, which: str) -> schema.Rollout:
    folder, kind = find_phase(int(size), phase, trial), check_choice("source", source, SOURCES)
    rows = Rollout.objects.of(folder, kind)
    if rows and which == "best":
        which = min(rows, key=lambda row: (not row.is_best, -row.coverage, row.steps)).rollout_id
    elif rows and which == "latest":
        which = min(rows, key=lambda row: (-row.created_at_ms, row.rollout_id)).rollout_id
    return Rollout.objects.read(folder, kind, which)


FORMS: dict[str, Callable[..., schema.Rollout]] = {
    rf"(?:({TRIAL_NAME})/)?([0-9]{{1,9}})/([^/.]+)/(eval|manual)/([^/.]+)": _of_phase,
    r"(pretrained:.*)": lambda name: read_rollout(pretrained.find(name).game),
    r"compare/([^/]+)/([0-9]{1,9})/([0-9]{1,9})": lambda key, policy, game: ComparisonFolder.find(
        key
    ).read_game(int(policy), int(game)),
}


def named_game(name: str) -> schema.Rollout:
    """A name is never taken for a path."""
    for form, read in FORMS.items():
        if match := re.fullmatch(form, name):
            return read(*match.groups())
    raise BadParameter("bad_game", f"{name!r} names no game. A name is like {EXAMPLES}.")
