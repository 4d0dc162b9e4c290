from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.utils.text import slugify
from rich import box
from rich.table import Table

from rollouts import recording
from rollouts.brought import read_brought
from rollouts.game.terms import PlayedGame
from rollouts.referee import replay
from rollouts.schema import Rollout
from rollouts.stored.demos import DemoFolder, DemoSet, add_games
from snakeproj.management import base, destinations
from stages.errors import BadParameter
from stages.storage import files

ACTIONS = {
    "list": "Every set.",
    "import": "Add rollout files to a set. If one is impossible, none is added.",
    "export": "Write a set as rollout files, or as a Minari dataset.",
    "remove": "Delete a set.",
}


class Command(base.Command):
    help = "Sets of demonstrations, which `--set bc.demos=NAME` clones: list, import, export, remove."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = base.add_actions(parser, ACTIONS)
        for name in ("import", "export", "remove"):
            actions[name].add_argument("name", metavar="NAME")
        actions["import"].add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help="Or a folder of them."
        )
        export = actions["export"]
        export.add_argument("folder", metavar="DIR")
        export.add_argument("--format", choices=("rollouts", "minari"), default="rollouts")
        export.add_argument(
            "--view", choices=("grid", "ahead", "ahead2"), default="grid", help="Minari's observations."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if (action := options["action"]) == "list":
            sets = DemoFolder.summaries()
            return self.report(options, sets, _table(sets) if sets else "There is no set yet.")
        if action == "import":
            return self._import(options["name"], options)
        folder = DemoFolder.find(options["name"])
        if action == "export":
            return self._export(folder, options)
        folder.remove()
        return self.report(options, {"removed": options["name"]}, f"Removed the set {options['name']!r}.")

    def _import(self, name: str, options: dict[str, Any]) -> None:
        games, others = _read_all(options["files"])
        saved = add_games(name, games)
        added, summary = saved.added, DemoFolder.named(name).summary(saved.listing)
        twice = f" {len(games) - added} were there already." if added < len(games) else ""
        said = f"Added {added} of {len(games)} games: {summary.name!r} has {summary.game_count}.{twice}"
        notes = [f"Left out {path}, which is not a game." for path in others]
        self.report(options, vars(summary) | {"added": added, "left_out": others}, said, *notes)

    def _export(self, folder: DemoFolder, options: dict[str, Any]) -> None:
        demos, target = folder.contents(), destinations.check_folder(options["folder"])
        result = {"name": demos.name, "games": len(demos.games), "folder": str(target)}
        if options["format"] == "rollouts":
            _write_all(demos.games, target)
            return self.report(options, result, f"Wrote {len(demos.games)} games to {target}.")
        from rollouts.export.minari_dataset import write_minari

        dataset_id = f"snakelab/{slugify(demos.name) or 'demos'}-v0"
        with files.changing(target):
            write_minari(demos, target.absolute(), dataset_id, options["view"])
        said = f"With MINARI_DATASETS_PATH={target}, `minari.load_dataset({dataset_id!r})` loads it."
        return self.report(options, result | {"dataset_id": dataset_id}, said)


def _write_all(games: list[Rollout], folder: Path) -> None:
    """Or none, since a folder that holds games would refuse the next try."""
    with ExitStack() as undo:
        for game in games:
            path = folder / recording.file_name(game)
            undo.callback(files.remove, path)
            recording.write_rollout(path, game)
        undo.pop_all()


def _read_all(given: list[Path]) -> tuple[list[tuple[str, PlayedGame]], list[str]]:
    """The games, and the other files of the folders, such as indexes. A broken game is refused."""
    games, others = [], []
    for path in given:
        found = sorted(file for file in path.rglob("*") if not file.is_dir()) if path.is_dir() else [path]
        for file in found:
            document = read_brought(file) if file == path or _may_be_json(file) else None
            if file == path or _is_meant_as_a_game(document):
                games.append((str(file), replay(document, str(file))))
            else:
                others.append(str(file))
    if not games:
        raise BadParameter("bad_parameter", f"There is no game in {', '.join(map(str, given))}.")
    return games, others


def _may_be_json(file: Path) -> bool:
    """macOS leaves a `._NAME` of its own beside each file that it copies."""
    return file.suffix.lower() == ".json" and not file.name.startswith("._")


def _is_meant_as_a_game(document: object) -> bool:
    """A summary has `steps` too, as a number."""
    fields = document if isinstance(document, dict) else {}
    return "meta" in fields or "trace" in fields or isinstance(fields.get("steps"), list)


def _table(sets: list[DemoSet]) -> Table:
    table = Table("Name", "Board", "Games", "Wins", "Steps", box=box.SIMPLE_HEAD)
    for demos in sets:
        games = f"{demos.game_count}, and {demos.damaged} damaged" if demos.damaged else str(demos.game_count)
        table.add_row(demos.name, f"{demos.size}×{demos.size}", games, str(demos.wins), f"{demos.steps:,}")
    return table
