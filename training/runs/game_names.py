"""Names such as `10/ppo/eval/best`, which stand for a recorded game."""

import re
from collections.abc import Callable

from rollouts.models import Rollout
from rollouts.recording import read_rollout
from stages.errors import BadParameter
from stages.storage.files import Document
from training import pretrained
from training.comparing.store import comparison_game

EXAMPLES = "10/ppo/eval/best, 10/bc/manual/latest, 10/ppo/eval/000000012-3 or pretrained:10"


def _of_phase(size: str, phase: str, source: str, which: str) -> Document:
    rows = Rollout.objects.of(int(size), phase, source)
    if rows and which == "best":
        which = min(rows, key=lambda row: (not row.is_best, -row.coverage, row.steps)).rollout_id
    elif rows and which == "latest":
        which = min(rows, key=lambda row: (-row.created_at_ms, row.rollout_id)).rollout_id
    return Rollout.objects.read(int(size), phase, source, which)


def _of_pretrained(name: str) -> Document:
    return read_rollout(pretrained.find(name).game)


def _of_comparison(comparison_id: str, policy: str, game: str) -> Document:
    return comparison_game(comparison_id, int(policy), int(game))


FORMS: dict[str, Callable[..., Document]] = {
    r"([0-9]{1,9})/([^/.]+)/(eval|manual)/([^/.]+)": _of_phase,
    r"(pretrained:.*)": _of_pretrained,
    r"compare/([^/]+)/([0-9]{1,9})/([0-9]{1,9})": _of_comparison,
}


def named_game(name: str) -> Document:
    """Return the game's rollout document. A name is never taken for a path."""
    for form, read in FORMS.items():
        if match := re.fullmatch(form, name):
            return read(*match.groups())
    raise BadParameter("bad_game", f"{name!r} names no game. A name is like {EXAMPLES}.")
