from argparse import ArgumentParser
from typing import Any

from rollouts.recording import write_rollout
from snakeproj.management import base, destinations
from snakeproj.management.display import progress_bars
from training.foreground.bars import GamesBar
from training.policies.names import find_policy
from training.runs import game_names
from training.runs.explaining import check_can_explain, explain


class Command(base.Command):
    help = "Why did it lose? Find the move that lost a game, and the one that would have saved it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="ROLLOUT", help=f"A rollout file, {game_names.EXAMPLES}.")
        parser.add_argument(
            "--policy", metavar="POLICY", help="Plays on from each position. Default: the game's own."
        )
        parser.add_argument("--alternative", metavar="FILE", help="Write the whole game with the other move.")

    def handle(self, *args: Any, **options: Any) -> None:
        source, name = options["game"], options["policy"]
        check_can_explain(game := game_names.named_or_file(source))
        wanted = options["alternative"]
        path = None if wanted is None else destinations.check_file(wanted, "game", source, name)
        named = game_names.player_of(source, game) if name is None else find_policy(name, or_file=True)
        with progress_bars() as shown:
            found = explain(game, named, GamesBar(shown, "trying other moves"))
        summary = game["summary"]
        lines = [f"It ended by `{summary['end_reason']}` at step {summary['steps']}. {named.name} played on."]
        if found.decisive and (other := found.alternative):
            length, ending = other["summary"]["length_max"], other["summary"]["end_reason"]
            lines += [
                found.decisive.reason,
                f"It then reaches length {length}, not {summary['length_max']}, and ends by `{ending}`.",
            ]
            if path:
                write_rollout(path, other)
        else:
            lines.append(
                f"At none of the {found.steps_tried} steps tried would one other move have saved it."
            )
        self.report(options, found, *lines)
