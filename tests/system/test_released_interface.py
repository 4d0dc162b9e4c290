"""What releases offered to programs (`scripts/describe_interface.py`). Each later one must offer it too."""

import json
import lzma
import re
import subprocess
import sys
from itertools import filterfalse
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
VERSIONS = [path.name.removeprefix("data-").removesuffix(".tar.xz") for path in FIXTURES.glob("data-*")]
# What depends on the machine, the clock or the wording, and so is held only to its type.
MAY_DIFFER = ("_ms", "_seconds", "command", "checkpoint", "message", "meaning", "version", "pid")
NAMED_BY = ("name", "key")
# A recipe may be tuned, and its shipped weights with it. A run keeps the values that it began with.
TUNED = "(lr|final_lr_share|minibatch_size|rollout_steps|value_warmup_steps)"
# What the requirements leave open in `standard`.
OPEN = (
    "(safety_margin|ranking_games|budget_rounds|final_lr_share|samples_per_game|safety_weight"
    "|student_samples|random_move_share|teacher_drives_share)"
)
NOT_IN_THE_MANUAL = re.compile(r"training\.evolve\.(settings|worlds|trainer:EpisodeResult)")
RETUNED = re.compile(
    rf"(fast(/settings)?/ppo/{TUNED}|/ppo\.{TUNED}/default|standard(/settings)?/\w+/{OPEN}"
    "|/pretrained:30/(games|wins))$"
)


@pytest.fixture(scope="module", params=VERSIONS)
def both(request):
    """The release's description of itself, and today's, on the same data folder."""
    command = [sys.executable, "scripts/describe_interface.py", FIXTURES / f"data-{request.param}.tar.xz"]
    today = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    released = lzma.decompress((FIXTURES / f"interface-{request.param}.json.xz").read_bytes())
    return json.loads(released), json.loads(today)


def changes(old, new, where="", exact=True):
    """Where `new` lacks or alters something of `old`. It may hold more."""
    if isinstance(old, list) and isinstance(new, list):
        name = next((it for it in NAMED_BY if old and isinstance(old[0], dict) and it in old[0]), None)
        old, new = ({one[name]: one for one in it} if name else dict(enumerate(it)) for it in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from changes(
                    value, new[key], f"{where}/{key}", exact and not str(key).endswith(MAY_DIFFER)
                )
            elif exact or isinstance(key, str):
                yield f"{where}/{key} is gone"
    elif RETUNED.search(where) or where == "recipes/default":  # the default follows the device
        if type(old) is not type(new) and new != "auto":
            yield f"{where} was {old!r}, and is {new!r}"
    elif old not in (None, new) and (exact or new is None or isinstance(old, str) != isinstance(new, str)):
        yield f"{where} was {old!r}, and is {new!r}"


def test_the_comparison_sees_what_is_lost_or_altered_and_allows_what_is_added():
    old = {"a": [{"name": "x", "n": 1}], "at_ms": 1}
    assert not list(changes(old, {"a": [{"name": "y"}, {"name": "x", "n": 1, "m": 2}], "at_ms": 2}))
    assert len(list(changes(old, {"a": [{"name": "x", "n": 2}]}))) == 2


def test_the_same_data_folder_gets_the_same_answers(both):
    released, today = (one["answers"] for one in both)
    trains = {"evolve --resume 2", "train --stage 4 --rounds 0"}
    trains |= {"pretrained", "pretrained/10/game?limit=2"}  # the shipped weights follow the recipe
    found = [
        one for name in released for one in changes(released[name], today[name], name, name not in trains)
    ]
    assert found == []


@pytest.mark.parametrize("part", ["settings", "rl_loop_settings"])
def test_every_setting_keeps_its_name_and_its_value(both, part):
    assert list(changes(both[0][part], both[1][part])) == []


def test_every_flag_is_still_taken_and_no_new_one_is_needed(both):
    released, today = (one["flags"] for one in both)
    assert released.keys() <= today.keys()
    for name, flag in released.items():
        assert not today[name]["choices"] or set(flag["choices"]) <= set(today[name]["choices"]), name
    commands = {name.split()[0] for name in released}
    needed = {name for name, flag in today.items() if flag["required"] and name.split()[0] in commands}
    assert needed <= {name for name, flag in released.items() if flag["required"]}


def test_every_python_name_takes_the_same_calls(both):
    released, today = (one["python"] for one in both)
    for name in filterfalse(NOT_IN_THE_MANUAL.match, released):
        parameters = released[name]
        positional = [one[:2] for one in parameters if one[1].startswith("POSITIONAL")]
        assert [one[:2] for one in today[name][: len(positional)]] == positional, name
        added = [one for one in today[name] if one not in parameters and [*one[:2], True] not in parameters]
        assert len(today[name]) - len(added) == len(parameters), name
        assert not any(needed for *_, needed in added), name


def fields(schema, document, where="", seen=()):
    """Every path into a schema, with the types and words that it allows and whether it is always there."""
    if reference := schema.get("$ref"):
        target = document["components"]["schemas"][reference.rpartition("/")[2]]
        return {} if reference in seen else fields(target, document, where, (*seen, reference))
    kinds = schema.get("type", [])
    found = {where: {*([kinds] if isinstance(kinds, str) else kinds), *map(repr, schema.get("enum", []))}}
    parts = [(one, where) for name in ("allOf", "oneOf", "anyOf") for one in schema.get(name, [])]
    parts += [(one, f"{where}.{name}") for name, one in schema.get("properties", {}).items()]
    parts += [(schema["items"], f"{where}[]")] if "items" in schema else []
    found |= {f"{where}.{name}": {"always"} for name in schema.get("required", [])}
    for part, place in parts:
        for path, allowed in fields(part, document, place, seen).items():
            found[path] = found.get(path, set()) | allowed
    return found


def operations(document):
    """By route and method: the fields of the request, and those of the replies."""
    for route, methods in document["paths"].items():
        for method, operation in methods.items():
            query = {one["name"]: one["schema"] for one in operation.get("parameters", [])}
            needed = [one["name"] for one in operation.get("parameters", []) if one.get("required")]
            request = fields({"properties": query, "required": needed}, document, "query")
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                request |= fields(body["schema"], document, kind)
            replies = {}
            for status, reply in operation["responses"].items():
                for kind, body in reply.get("content", {}).items():
                    replies |= fields(body["schema"], document, f"{status} {kind}")
            # The name of a path's parameter is not sent.
            yield (
                (method, "/".join(part[:1] if "{" in part else part for part in route.split("/"))),
                request,
                replies,
            )


def test_every_route_takes_the_same_requests_and_its_replies_keep_their_fields(both):
    today = {route: (request, replies) for route, request, replies in operations(both[1]["openapi"])}
    broken = []
    for route, request, replies in operations(both[0]["openapi"]):
        takes, gives = today[route]
        in_path = "{" in route[1]
        for name, allowed in request.items():
            if not (in_path and {"always", "integer"} <= allowed) and allowed - {"always"} - takes.get(
                name, set()
            ):
                broken.append((route, name))
        broken += [
            (route, name) for name in takes.keys() & request.keys() if "always" in takes[name] - request[name]
        ]
        broken += [(route, name) for name, had in replies.items() if name not in gives or had - gives[name]]
    assert broken == []
