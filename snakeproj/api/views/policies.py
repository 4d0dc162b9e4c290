"""Policies by name: all that can be chosen, the pinned ones and the pretrained ones."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from rollouts.recording import read_rollout
from snakeproj.api.present.records import Fields, window_of
from snakeproj.api.serializers.common import Shape
from snakeproj.api.serializers.policies import (
    NewPinSerializer,
    PinSerializer,
    PolicySerializer,
    PretrainedSerializer,
    WindowQuerySerializer,
)
from snakeproj.api.serializers.rollouts import RolloutReplySerializer
from snakeproj.api.views.base import WRITE_ERRORS, Endpoint, replies, reply
from snakeproj.invocation import snakelab_command
from stages.errors import BadParameter, MissingData
from stages.models import Pin
from stages.storage.pins import remove_pin
from training import pretrained
from training.runs.named_policies import every_policy, find_policy, pin_policy


class PolicyListView(Endpoint):
    """Every policy that can be compared. All but the teachers can be pinned and inherited from."""

    @extend_schema(operation_id="list_policies", responses=replies(PolicySerializer(many=True)))
    def get(self, request: Request) -> Response:
        return reply(PolicySerializer, [policy.summary() for policy in every_policy()])


class PinListView(Endpoint):
    """The pins, newest first. A POST keeps a copy of a policy under a name."""

    serializer_class = NewPinSerializer

    @extend_schema(operation_id="list_pins", responses=replies(PinSerializer(many=True)))
    def get(self, request: Request) -> Response:
        return reply(PinSerializer, Pin.objects.rows())

    @extend_schema(operation_id="add_pin", responses=replies(PinSerializer, WRITE_ERRORS, 201))
    def post(self, request: Request) -> Response:
        asked = self.parameters(NewPinSerializer)
        return reply(PinSerializer, pin_policy(find_policy(asked["policy"]), asked["name"]), 201)


class RemovePinView(Endpoint):
    """Delete the pin and its copy of the weights, and list those that remain."""

    serializer_class = Shape

    @extend_schema("remove_pin", request=None, responses=replies(PinSerializer(many=True), WRITE_ERRORS))
    def post(self, request: Request, name: str) -> Response:
        remove_pin(name)
        return reply(PinSerializer, Pin.objects.rows())


class PretrainedListView(Endpoint):
    """The policies that come with Snake Lab, by recipe, smallest board first."""

    @extend_schema(operation_id="list_pretrained", responses=replies(PretrainedSerializer(many=True)))
    def get(self, request: Request) -> Response:
        return reply(PretrainedSerializer, [_catalogue_item(one) for one in pretrained.catalogue()])


def _catalogue_item(shipped: pretrained.Pretrained) -> Fields:
    network, command = shipped.settings["snake"]["network"], snakelab_command(shipped.command)
    return vars(shipped) | {"id": shipped.id, "name": shipped.name, "network": network, "command": command}


class PretrainedGameView(Endpoint):
    """A game that a pretrained policy played. Its id is such as `10` or `vision-10`."""

    @extend_schema("get_pretrained_game", [WindowQuerySerializer], responses=replies(RolloutReplySerializer))
    def get(self, request: Request, pretrained_id: str) -> Response:
        query = self.parameters(WindowQuerySerializer)
        try:
            shipped = pretrained.find(f"{pretrained.PREFIX}{pretrained_id}")
        except BadParameter as error:
            raise MissingData("unknown_rollout", error.message) from None
        return reply(RolloutReplySerializer, window_of(read_rollout(shipped.game), query))
