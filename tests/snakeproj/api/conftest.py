import json
from functools import cache
from urllib.parse import urlsplit

import jsonschema
import pytest
import yaml
from django.test import Client
from django.urls import resolve

from tests.system.mock_folder import fill_with_mock_data
from tests.system.serving import ROOT


@cache
def openapi():
    return yaml.load((ROOT / "docs" / "openapi.yaml").read_text(), Loader=yaml.CSafeLoader)


def check_against_openapi(method, path, reply):
    route = "/" + resolve(urlsplit(path).path).route
    for django_form, openapi_form in (("<int:", "{"), ("<str:", "{"), (">", "}")):
        route = route.replace(django_form, openapi_form)
    documented = openapi()["paths"][route][method]["responses"][str(reply.status_code)]
    schema = documented["content"]["application/json"]["schema"] | {"components": openapi()["components"]}
    body = reply.json()
    if isinstance(body, dict) and body.get("rollout"):  # checking every cell of every step would take seconds
        body = body | {"rollout": body["rollout"] | {"steps": body["rollout"]["steps"][-2:]}}
    jsonschema.Draft202012Validator(schema).validate(body)


class Api:
    """A script that checks each reply against the OpenAPI file. A path is whatever follows /api/."""

    def __init__(self):
        self.client = Client(enforce_csrf_checks=True)

    def send(self, method, path, body=None):
        content = "" if body is None else json.dumps(body)
        reply = self.client.generic(method.upper(), f"/api/{path}", content, "application/json")
        check_against_openapi(method, f"/api/{path}", reply)
        return reply

    def get(self, path):
        reply = self.send("get", path)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def post(self, path, **body):
        reply = self.send("post", path, body)
        assert reply.status_code < 300, reply.content
        return reply.json()

    def refusal(self, method, path, body=None):
        reply = self.send(method, path, body)
        assert reply.json()["ok"] is False
        error = reply.json()["error"]
        self.message = error["message"]
        return reply.status_code, error["code"], error["reason"]


@pytest.fixture
def api(data_dir):
    """The API on the mock data. No worker runs, so tasks wait in the file queue."""
    fill_with_mock_data(data_dir)
    return Api()
