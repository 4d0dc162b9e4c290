"""One HTML file that needs no server: the console's standalone build, packed with what it is to show."""

import gzip
import hashlib
import re
import shlex
from base64 import b64encode
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from string import Template
from typing import Any, Literal

from pydantic import BaseModel

from rollouts.recording import FULL_STEPS_LIMIT, traced
from rollouts.referee import replay
from rollouts.schema import Rollout, RolloutMeta, RolloutSummary, Step
from stages.errors import BadParameter
from stages.invocation import snakelab_command
from stages.storage.paths import data_root
from stages.storage.records import JsonObject, encode, fields_of
from stages.terms import now_ms

MOST_GAME_BYTES = 10**6
TEMPLATE = Path(__file__).with_suffix(".html")
VIEWER = Path(__file__).with_name("console")  # written by `npm run build`
LOADER = """
const bytes = Uint8Array.from(atob(document.getElementById("packed").text), (char) => char.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const { style, script, contents } = await new Response(unpacked).json();
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
window.contents = contents;
document.head.append(element("style", style), element("script", script));
"""


def game_page(title: str, game: Rollout) -> bytes:
    """The moves' probabilities are most of a long game, and are left out if they do not fit."""
    name, short = _without_private_paths(title), short_form(game)
    html = page("game", name, games={name: short})
    if len(html) >= MOST_GAME_BYTES and short.get("trace", {}).pop("probabilities", None):
        return page("game", name, games={name: short})
    return html


def page(
    kind: Literal["game", "comparison", "experiment"],
    id: str,
    *,
    command: str = "",
    replies: JsonObject | None = None,
    games: dict[str, JsonObject] | None = None,
    downloads: dict[str, tuple[str, str]] | None = None,
) -> bytes:
    """The arguments are those of `Contents` in frontend/src/api/standalone.ts.

    All of it goes in as Base64, so no name can end a tag, and only the two scripts may run.
    """
    script, style, licenses = (
        (VIEWER / name).read_text("utf-8") for name in ("viewer.js", "viewer.css", "licenses.txt")
    )
    shown = {"replies": replies or {}, "games": games or {}, "downloads": downloads or {}}
    contents = _public({"kind": kind, "id": id, **shown})
    contents |= {"command": _as_utf8(command), "licenses": licenses}
    contents |= {"release": version("snakelab"), "created_at_ms": now_ms()}
    packed = gzip.compress(encode({"script": script, "style": style, "contents": contents}))
    hashes = (b64encode(hashlib.sha256(code.encode()).digest()).decode() for code in (LOADER, script))
    html = Template(TEMPLATE.read_text("utf-8")).substitute(
        hashes=" ".join(f"'sha256-{digest}'" for digest in hashes),
        packed=b64encode(packed).decode(),
        loader=LOADER,
    )
    return html.encode()


def short_form(game: Rollout) -> JsonObject:
    """Only what the player reads. Another program's file may hold anything besides."""
    trace: Any = game.get("trace")
    if not trace and len(game["steps"]) > FULL_STEPS_LIMIT:
        with suppress(BadParameter):  # the player shows as much of it as is sound
            trace = traced(replay(game, "The game"))["trace"]
    short = {"meta": _only(game["meta"], RolloutMeta), "summary": _only(game["summary"], RolloutSummary)}
    if not trace:
        return short | {"steps": [_only(step, Step) | {"info": {}} for step in game["steps"]]}
    kept = {name: trace[name] for name in ("version", "actions", "foods", "probabilities") if name in trace}
    start = {name: trace["start"][name] for name in ("snake", "dir")}
    return short | {"steps": [], "trace": kept | {"start": start}}


def _only(part: object, schema: type) -> JsonObject:
    fields = part.items() if isinstance(part, dict) else ()
    return {name: value for name, value in fields if name in schema.__annotations__}


def repeat_command(command: str, operands: list[str], flags: list[str]) -> str:
    """For a POSIX shell. The sender's home is written `"$HOME"`, which runs the same and names nobody."""

    def quoted(argument: str) -> str:
        parts = _pattern_of(Path.home()).split(argument)
        return '"$HOME"'.join(shlex.quote(part) if part else "" for part in parts) or "''"

    looks_like_a_flag = any(operand.startswith("-") for operand in operands)
    arguments = [*flags, "--", *operands] if looks_like_a_flag else [*operands, *flags]
    return snakelab_command(" ".join([command, *map(quoted, arguments)]))


def _pattern_of(folder: Path) -> re.Pattern[str]:
    """Finds the folder where a path begins with it, through its links or not."""
    spellings = {re.escape(str(path)) for path in (folder, folder.resolve()) if path != path.parent}
    return re.compile(rf"(?<![\w.~-])(?:{'|'.join(spellings) or '(?!)'})(?![\w-]|\.\w)")


def _as_utf8(text: str) -> str:
    """A file's name may be in another encoding."""
    return text.encode(errors="replace").decode()


def _without_private_paths(text: str) -> str:
    if "/" in text:
        # The working folder may name its owner from outside their home, as /mnt/c/Users/NAME does.
        for folder, short in ((data_root(), "datas"), (Path.home(), "~"), (Path.cwd(), ".")):
            text = _pattern_of(folder).sub(short, text)
    return _as_utf8(text)


def _public(value: Any) -> Any:
    """Names, settings and a bot's errors may all hold the sender's paths."""
    if isinstance(value, BaseModel):
        value = fields_of(value)
    if isinstance(value, dict):  # a trace's Base64 might spell a path by chance
        return {name: part if name == "trace" else _public(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_public(part) for part in value]
    return _without_private_paths(value) if isinstance(value, str) else value
