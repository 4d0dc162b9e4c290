import signal
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from rollouts.export.full_form import check_not_large, full_form, full_size
from rollouts.export.gif import gif
from rollouts.export.painter import THEMES
from rollouts.export.standalone import game_page
from snakeproj.management import base, destinations
from stages.errors import BadParameter
from stages.storage import files
from stages.storage.records import JsonObject
from training.foreground.signals import handling
from training.policies.names import find_policy
from training.runs import game_names

FORMATS = {
    "onnx": "Write the policy as one ONNX file.",
    "gif": "Write the game as an animated GIF.",
    "html": "Write the game and the player as one file, which opens with no server.",
    "steps": "Write the game as a rollout file with every step spelled out.",
}
WRITES: dict[str, destinations.KindName] = {
    "onnx": "ONNX model",
    "gif": "GIF",
    "html": "HTML page",
    "steps": "game",
}
ONLY_WITH = {"size": "onnx", "theme": "gif", "allow_large": "steps"}


class Command(base.Command):
    help = "Write a policy or a game as a file for use elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = f"A .pt file or a policy's name; or a rollout file, {game_names.EXAMPLES}."
        parser.add_argument("source", metavar="POLICY|ROLLOUT", help=names)
        formats = parser.add_mutually_exclusive_group(required=True)
        for name, meaning in FORMATS.items():
            formats.add_argument(f"--{name}", metavar="FILE", help=meaning)
        parser.add_argument("--size", metavar="N", help="The ONNX model's board. Default: the policy's own.")
        parser.add_argument("--theme", choices=THEMES, help="The GIF's colours. Default: light.")
        parser.add_argument(
            "--allow-large", action="store_true", default=None, help="Write steps of over 1 GB."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        kind, source = next(name for name in FORMATS if options[name] is not None), options["source"]
        for flag, needed in ONLY_WITH.items():
            if options[flag] is not None and kind != needed:
                raise BadParameter(
                    "conflicting_flags", f"--{flag.replace('_', '-')} goes with --{needed} only."
                )
        weights = find_policy(source, or_file=True).weights() if kind == "onnx" else None
        path = destinations.check_file(options[kind], WRITES[kind], weights or source)
        chunks, facts = _model(weights, base.asked_size(options)) if weights else _game(source, kind, options)
        with handling((signal.SIGTERM,), lambda number, frame: sys.exit(128 + number)):  # the draft goes too
            files.write_bytes(path, chunks)
        result = {"source": source, "format": kind, "file": str(path), "bytes": path.stat().st_size, **facts}
        board = f"{facts['size']}×{facts['size']}"
        said = f"Wrote {options[kind]}: {source} on {board}, {decimal(result['bytes'])}."
        if facts.get("end_reason") == "step_cap":
            said += f" The step cap cut this game at step {facts['steps']:,}."
        self.report(options, result, said)


def _model(weights: Path, size: int | None) -> tuple[Iterable[bytes], JsonObject]:
    # Not at the top, so that a game is exported without torch.
    from training.policies.checkpoints import read_checkpoint
    from training.policies.export.onnx_model import onnx_model

    checkpoint = read_checkpoint(weights)
    facts = {"size": size or checkpoint["size"], "network": checkpoint["network"]}
    return [onnx_model(checkpoint, facts["size"]).SerializeToString()], facts


def _game(source: str, kind: str, options: JsonObject) -> tuple[Iterable[bytes], JsonObject]:
    game = game_names.named_or_file(source)
    chunks: Iterable[bytes]
    if kind == "html":
        chunks = [game_page(game_names.title_of(source), game)]
    elif kind == "gif":
        chunks = gif(game, options["theme"] or "light")
    else:
        size = full_size(game)
        if not options["allow_large"]:
            check_not_large(size, "--allow-large")
        print(f"Writing about {decimal(size)}.", file=sys.stderr)
        chunks = full_form(game)
    summary = game["summary"]
    return chunks, {
        "size": game["meta"]["size"],
        "steps": summary["steps"],
        "end_reason": summary.get("end_reason"),
    }
