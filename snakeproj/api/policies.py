"""Policies by name: all that can be chosen, the pinned ones and the pretrained ones."""

from django.http.response import HttpResponseBase
from django.utils.text import slugify
from pydantic import Field
from rest_framework import serializers

from rollouts.recording import read_rollout
from snakeproj.api.framework.routing import Parameters, api, attachment
from snakeproj.api.games import RolloutReply, WindowQuerySerializer
from snakeproj.api.history import BYTES
from stages import models
from stages.errors import BadParameter, MissingData
from stages.formats import pins
from stages.invocation import snakelab_command
from stages.storage import files
from stages.storage.headers import read_whole
from stages.storage.records import Fields, JsonObject
from training import pretrained
from training.policies.names import PolicyRow, every_policy, find_policy
from training.scores import Score


@api.get("policies")
def list_policies() -> list[PolicyRow]:
    """Every policy that can be compared. All but the teachers can be pinned, and a checkpoint inherited."""
    return list(every_policy())


class Pin(models.PinSummary):
    pass


@api.get("pins")
def list_pins() -> list[Pin]:
    """The pins, newest first."""
    return [Pin.combining(row) for row in models.Pin.objects.rows()]


class NewPinSerializer(Parameters):
    policy = serializers.CharField(help_text="A name from /api/policies, but for a teacher's.")
    name = serializers.CharField(trim_whitespace=False)


@api.post("pins", NewPinSerializer, status=201)
def add_pin(policy: str, name: str) -> Pin:
    """Keep a copy of a policy under a name."""
    return Pin.combining(models.Pin.objects.of(find_policy(policy).pin(name)))


@api.post("pins/<str:name>/remove")
def remove_pin(name: str) -> list[Pin]:
    """Delete the pin and its copy of the weights, and list those that remain."""
    pins.PinFolder.find(name).remove()
    return list_pins()


@api.get("pins/<str:name>/download", file_type=BYTES)
def download_pin(name: str) -> HttpResponseBase:
    """The pin's file, which the commands take as a POLICY."""
    named = find_policy(pins.PinFolder.find(name).read().name)
    if named.file is None:
        raise MissingData("missing_file", f"{named.name} is built in, so it has no file.")
    content = read_whole(named.file) if named.known.form == "checkpoint" else files.read_bytes(named.file)
    return attachment(
        content, f"{slugify(named.name, allow_unicode=True) or 'pin'}{named.file.suffix}", BYTES
    )


class Pretrained(Fields):
    id: str = Field(description="Such as `10`, `any` or `vision-10`.")
    name: str
    recipe: str
    size: int
    network: str
    command: str = Field(description="The one that trained it.")
    seed: int
    settings: dict[str, JsonObject]
    score: Score


@api.get("pretrained")
def list_pretrained() -> list[Pretrained]:
    """The policies that come with Snake Lab, by recipe, smallest board first."""
    return [
        Pretrained.combining(
            one,
            command=snakelab_command(one.command),
            id=one.id,
            name=one.name,
            network=one.settings["snake"]["network"],
        )
        for one in pretrained.catalogue()
    ]


@api.get("pretrained/<str:pretrained_id>/game", WindowQuerySerializer)
def get_pretrained_game(pretrained_id: str, **window: int) -> RolloutReply:
    """A game that a pretrained policy played. Its id is such as `10` or `vision-10`."""
    try:
        shipped = pretrained.find(f"{pretrained.PREFIX}{pretrained_id}")
    except BadParameter as error:
        raise MissingData("unknown_rollout", error.message) from None
    return RolloutReply.of(read_rollout(shipped.game), **window)
