"""Sets of demonstrations."""

import io
import zipfile
from itertools import count
from typing import Any

from django.http.response import HttpResponseBase
from django.utils.text import slugify
from pydantic import Field
from rest_framework import serializers

from rollouts import recording
from rollouts.referee import replay
from rollouts.stored.demos import DemoFolder, DemoGame, DemoSet, Listing, Saved, add_games, read_demo
from snakeproj.api.experiments import ExperimentDetail, start_experiment
from snakeproj.api.framework.routing import Parameters, api, attachment
from snakeproj.api.games import RolloutReply, WindowQuerySerializer
from snakeproj.api.play import GAME_BYTES
from stages.formats.experiments import ExperimentFolder
from stages.storage import records
from training.settings.recipes import RECIPES

SET, ZIP = "demos/<str:name>", "application/zip"
GAME = f"{SET}/games/<str:game_id>"


class DemoSetDetail(DemoSet):
    games: list[DemoGame] = Field(description="In the order of their saving.")
    game_id: str | None = Field(default=None, description="The game that was just saved or trimmed.")
    is_new: bool | None = Field(default=None, description="False if the set already had that game.")

    @classmethod
    def of(cls, folder: DemoFolder, listing: Listing) -> "DemoSetDetail":
        return cls.combining(folder.summary(listing), games=listing.games)

    @classmethod
    def after(cls, folder: DemoFolder, saved: Saved) -> "DemoSetDetail":
        return cls.of(folder, saved.listing).replace(game_id=saved.ids[0], is_new=saved.added > 0)


@api.get("demos")
def list_demos() -> list[DemoSet]:
    """The sets of demonstrations, newest first."""
    return DemoFolder.summaries()


@api.get(SET)
def get_demos(name: str) -> DemoSetDetail:
    """One set, with its games."""
    folder = DemoFolder.find(name)
    return DemoSetDetail.of(folder, folder.listing())


class NewDemoSerializer(Parameters):
    name = serializers.CharField(trim_whitespace=False, help_text="The set, which is made if it is new.")
    rollout = serializers.JSONField(help_text="A game: `meta.size`, and a `trace` or `steps`.")


@api.post("demos", NewDemoSerializer, status=201, most_bytes=GAME_BYTES)
def add_demo(name: str, rollout: Any) -> DemoSetDetail:
    """Replay a game by the rules, and keep it. The same game again is kept once."""
    saved = add_games(name, [("The game", replay(rollout, "The game"))])
    return DemoSetDetail.after(DemoFolder.named(name), saved)


@api.post(f"{SET}/remove")
def remove_demos(name: str) -> list[DemoSet]:
    """Delete a set, and list those that remain. Runs keep their own copies."""
    DemoFolder.find(name).remove()
    return list_demos()


@api.get(f"{SET}/download", file_type=ZIP)
def download_demos(name: str) -> HttpResponseBase:
    """A set's rollout files."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for game in DemoFolder.find(name).read_games():
            archive.writestr(recording.file_name(game), records.encode(game))
    return attachment(content.getvalue(), f"snake-demos-{slugify(name, allow_unicode=True)}.zip", ZIP)


@api.get(GAME, WindowQuerySerializer)
def get_demo(name: str, game_id: str, **window: int) -> RolloutReply:
    """One game of a set."""
    return RolloutReply.of(read_demo(DemoFolder.find(name).game_file(game_id)), **window)


@api.post(f"{GAME}/remove")
def remove_demo(name: str, game_id: str) -> DemoSetDetail:
    """Delete one game."""
    DemoFolder.find(name).remove_game(game_id)
    return get_demos(name)


class TrimSerializer(Parameters):
    start = serializers.IntegerField(default=0, min_value=0, help_text="The first step to keep, from 0.")
    stop = serializers.IntegerField(required=False, min_value=1, help_text="The first step after those.")


@api.post(f"{GAME}/trim", TrimSerializer)
def trim_demo(name: str, game_id: str, start: int, stop: int | None = None) -> DemoSetDetail:
    """Keep only some of a game's steps. It gets a new id."""
    folder = DemoFolder.find(name)
    return DemoSetDetail.after(folder, folder.trim_game(game_id, start, stop))


class CloneSerializer(Parameters):
    recipe = serializers.ChoiceField(list(RECIPES), default="fast")
    title = serializers.CharField(
        required=False, help_text="The experiment's name. If that is taken, a number is added."
    )


@api.post(f"{SET}/clone", CloneSerializer, status=202)
def clone_demos(name: str, recipe: str, title: str | None = None) -> ExperimentDetail:
    """Start an experiment in which BC learns from the set."""
    record = DemoFolder.find(name).read()
    wanted = title or f"Clone of {record.name}"
    titles = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
    free = next(candidate for candidate in titles if ExperimentFolder.named(candidate) is None)
    return start_experiment(
        name=free, sizes=[record.size], phase="bc", recipe=recipe, settings={"bc.demos": record.name}
    )
