"""Any recorded game as a file."""

from django.http.response import HttpResponseBase
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from rollouts.export.full_form import full_form
from snakeproj.api.serializers.history import GameQuerySerializer, GifQuerySerializer
from snakeproj.api.serializers.rollouts import RolloutSerializer
from snakeproj.api.views.downloads import Download, attachment, file_replies
from training.runs.game_names import named_game

GIF, JSON = "image/gif", "application/json"


def _file_name(game: str, suffix: str) -> str:
    return f"snake-{slugify(game.replace('/', '-').replace(':', '-'))}{suffix}"


class GifView(Download):
    """A game as an animated GIF. A long game is thinned."""

    @extend_schema(operation_id="download_gif", parameters=[GifQuerySerializer], responses=file_replies(GIF))
    def get(self, request: Request) -> HttpResponseBase:
        from rollouts.export.gif import gif  # here, so that the server's start does not wait for Pillow

        query = self.parameters(GifQuerySerializer)
        content = b"".join(gif(named_game(query["game"]), query["theme"]))
        return attachment(content, _file_name(query["game"], ".gif"), GIF)


class FullFormView(Download):
    """A game's rollout file with every step spelled out, streamed."""

    @extend_schema(
        operation_id="download_steps",
        parameters=[GameQuerySerializer],
        responses=file_replies(JSON, RolloutSerializer),
    )
    def get(self, request: Request) -> HttpResponseBase:
        game = self.parameters(GameQuerySerializer)["game"]
        return attachment(full_form(named_game(game)), _file_name(game, ".json"), JSON)
