"""Recorded games: their list, windows of their steps, and the files that they can be exported as."""

import re
from collections.abc import Sequence
from typing import Any

from django.http.response import HttpResponseBase
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiResponse
from pydantic import Field, SkipValidation
from rest_framework import serializers

from rollouts import schema
from rollouts.export.full_form import LARGE_BYTES, check_not_large, full_form, full_size
from rollouts.export.standalone import game_page
from rollouts.game.terms import EndReason
from rollouts.models import Rollout
from rollouts.recording import FULL_STEPS_LIMIT, check_not_replaced, steps_window
from rollouts.stored.listing import SOURCES, RolloutRow, Source
from snakeproj.api.framework.openapi import reference
from snakeproj.api.framework.routing import Parameters, api, attachment
from stages.errors import MissingData
from stages.formats import curriculum
from stages.formats.experiments import find_phase, trial_phases
from stages.formats.phase import PhaseFolder
from stages.storage.records import Fields, Maybe, encode
from stages.terms import PHASES, PhaseName
from training.runs.game_names import named_game

DEFAULT_WINDOW, MAX_WINDOW = 200, FULL_STEPS_LIMIT
GIF, HTML, JSON = "image/gif", "text/html", "application/json"
ROLLOUT_FILE = {(200, JSON): reference(schema.Rollout)}
TRIMMED = OpenApiResponse(
    description="With `preview` only: training has trimmed the game since it was listed."
)


class TrialSerializer(Parameters):
    trial = serializers.CharField(
        required=False, max_length=80, help_text="Such as `experiments/3/v1-s0`: its phases, not a stage's."
    )


class PhaseFilterSerializer(TrialSerializer):
    stage_id = serializers.IntegerField(required=False)
    phase = serializers.ChoiceField(PHASES, required=False)


def chosen_phases(
    stage_id: int | None = None, phase: str | None = None, trial: str | None = None
) -> list[PhaseFolder]:
    if stage_id is not None and trial is None:
        curriculum.check_listed(stage_id)
    folders: Sequence[PhaseFolder] = curriculum.begun_phases() if trial is None else trial_phases(trial)
    return [it for it in folders if stage_id in (None, it.size) and phase in (None, it.phase)]


class RolloutFilterSerializer(PhaseFilterSerializer):
    source = serializers.ChoiceField(SOURCES, required=False)  # type: ignore[assignment]
    checkpoint_id = serializers.RegexField(r"^[0-9]{9}$", required=False)


class RolloutItem(Fields):
    rollout_id: str
    trial: str | None
    stage_id: int
    phase: PhaseName
    source: Source
    checkpoint_id: str
    episode: int
    coverage: float
    steps: int
    length_max: int
    reward_total: float
    end_reason: Maybe[EndReason] = None
    created_at_ms: int
    is_best: bool


def listed_games(folder: PhaseFolder, source: Source, checkpoint_id: str | None = None) -> list[RolloutRow]:
    """A manual set with a lost or cut file shows as short, so that the user knows to play it again."""
    return [
        row
        for row in Rollout.objects.of(folder, source, checkpoint_id)
        if source == "eval" or row.is_available()
    ]


@api.get("rollouts", RolloutFilterSerializer)
def list_rollouts(
    source: Source | None = None, checkpoint_id: str | None = None, **where: Any
) -> list[RolloutItem]:
    """Rollouts, filtered by `stage_id`, `phase`, `source`, `checkpoint_id` and `trial`."""
    sets = [(folder, kind) for folder in chosen_phases(**where) for kind in ([source] if source else SOURCES)]
    return [
        RolloutItem.combining(row)
        for folder, kind in sets
        for row in listed_games(folder, kind, checkpoint_id)
    ]


class WindowQuerySerializer(Parameters):
    offset = serializers.IntegerField(default=0, min_value=0)
    limit = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_WINDOW,
        help_text=f"By default the whole game, or {DEFAULT_WINDOW} steps if it has more than {MAX_WINDOW}.",
    )


class RolloutReply(Fields):
    ok: bool = True
    rollout: SkipValidation[schema.Rollout]
    offset: int = Field(description="The first step of the window.")
    next_offset: int | None = Field(description="Null when the game ends in this window.")

    @classmethod
    def of(cls, game: schema.Rollout, offset: int, limit: int | None = None) -> "RolloutReply":
        # A file with bare steps has as many as it has, even if its summary promises more.
        total = len(game["steps"]) or (game["summary"]["steps"] if game.get("trace") else 0)
        if limit is None:
            limit = total if total <= MAX_WINDOW else DEFAULT_WINDOW
        window = game | {"steps": steps_window(game, offset, limit) if offset < total else []}
        return cls(
            rollout=window, offset=offset, next_offset=offset + limit if offset + limit < total else None
        )


class ShownGameSerializer(Parameters):
    created_at_ms = serializers.IntegerField(
        required=False, help_text="Refuse unless this is the game's: another may have taken its id since."
    )


class RolloutAddressSerializer(ShownGameSerializer, TrialSerializer):
    stage_id = serializers.IntegerField()
    phase = serializers.ChoiceField(PHASES)
    source = serializers.ChoiceField(SOURCES)  # type: ignore[assignment]


class RolloutQuerySerializer(RolloutAddressSerializer, WindowQuerySerializer):
    preview = serializers.BooleanField(default=False, help_text="Record no `rollout_play` event.")


@api.get("rollouts/<str:rollout_id>", RolloutQuerySerializer, more_replies={204: TRIMMED})
def get_rollout(
    rollout_id: str,
    stage_id: int,
    phase: str,
    source: Source,
    preview: bool,
    created_at_ms: int | None = None,
    trial: str | None = None,
    **window: int,
) -> RolloutReply | None:
    """One game. It needs `stage_id`, `phase` and `source`; `offset` and `limit` choose the steps."""
    folder = find_phase(stage_id, phase, trial)
    try:
        reply = RolloutReply.of(
            check_not_replaced(Rollout.objects.read(folder, source, rollout_id), created_at_ms), **window
        )
    except MissingData as error:
        if preview and error.reason == "unknown_rollout":
            return None
        raise
    if reply.offset == 0 and not preview:
        folder.note_event("rollout_play", rollout_id=rollout_id, source=source)
    return reply


class GameQuerySerializer(ShownGameSerializer):
    game = serializers.CharField(
        max_length=200, help_text="Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`."
    )


class GifQuerySerializer(GameQuerySerializer):
    theme = serializers.ChoiceField(["light", "dark"], default="light")


class StepsQuerySerializer(GameQuerySerializer):
    allow_large = serializers.BooleanField(default=False, help_text="Needed for a file of over 1 GB.")


def _file_name(game: str, rollout: schema.Rollout, suffix: str) -> str:
    """A comparison's games are known by numbers, which do not say who played."""
    policy = str(rollout["meta"].get("policy", ""))
    words = re.sub("[/:.]", "-", game if policy in game else f"{policy}-{game}")
    return f"snake-{slugify(words, allow_unicode=True)}{suffix}"


@api.get("export/gif", GifQuerySerializer, file_type=GIF)
def download_gif(game: str, theme: str, created_at_ms: int | None = None) -> HttpResponseBase:
    """A game as an animated GIF. A long game is thinned."""
    from rollouts.export.gif import gif  # here, so that the server's start does not wait for Pillow

    rollout = check_not_replaced(named_game(game), created_at_ms)
    return attachment(b"".join(gif(rollout, theme)), _file_name(game, rollout, ".gif"), GIF)


@api.get("export/html", GameQuerySerializer, file_type=HTML)
def download_html(game: str, created_at_ms: int | None = None) -> HttpResponseBase:
    """A game and the player, as one file that needs no server."""
    rollout = check_not_replaced(named_game(game), created_at_ms)
    return attachment(game_page(game, rollout), _file_name(game, rollout, ".html"), HTML)


@api.get("export/trace", GameQuerySerializer, file_type=JSON, more_replies=ROLLOUT_FILE)
def download_trace(game: str, created_at_ms: int | None = None) -> HttpResponseBase:
    """A game's rollout file in the short form: its trace, and no steps."""
    rollout = check_not_replaced(named_game(game), created_at_ms)
    short = rollout | {"steps": []} if rollout.get("trace") else rollout
    return attachment(encode(short), _file_name(game, rollout, ".json"), JSON)


@api.get("export/steps", StepsQuerySerializer, file_type=JSON, more_replies=ROLLOUT_FILE)
def download_steps(game: str, allow_large: bool, created_at_ms: int | None = None) -> HttpResponseBase:
    """A game's rollout file with every step spelled out, streamed."""
    rollout = check_not_replaced(named_game(game), created_at_ms)
    if not allow_large:
        check_not_large(full_size(rollout), "allow_large=true")
    return attachment(full_form(rollout), _file_name(game, rollout, ".json"), JSON)


class ExportSize(Fields):
    steps_bytes: int = Field(description="About how large the file of `export/steps` is.")
    is_large: bool = Field(description="Whether that needs `allow_large`.")


@api.get("export/size", GameQuerySerializer)
def get_export_size(game: str, created_at_ms: int | None = None) -> ExportSize:
    """How large a game is with every step spelled out."""
    size = full_size(check_not_replaced(named_game(game), created_at_ms))
    return ExportSize(steps_bytes=size, is_large=size > LARGE_BYTES)
