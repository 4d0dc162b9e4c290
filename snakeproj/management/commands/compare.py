from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from rollouts.starts import starts_of
from snakeproj.management import base, contests, destinations
from snakeproj.management.contest_page import ContestPage
from snakeproj.management.display import progress_bars
from snakeproj.management.score_tables import comparison_in_parts
from stages.storage import files
from training.evaluation.entrants import Entrant, enter
from training.policies.names import named_or_file
from training.scores import ComparisonResult, check_field

if TYPE_CHECKING:
    from training.evaluation.contest import Contest
    from training.evaluation.tournament import Keep, Tournament


class Command(base.Command):
    help = "Play policies on the same seeds, and say whether one is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        meaning = f"{base.POLICY_HELP} Or a folder, whose files and subfolders each take part."
        parser.add_argument("policies", nargs="+", metavar="POLICY", help=meaning)
        contests.add_arguments(parser)
        parser.add_argument("--csv", metavar="FILE", help="Write the leaderboard.")
        parser.add_argument(
            "--html", metavar="FILE", help="Write the result as one page, to send to someone."
        )
        base.allow_flags_between_operands(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        size, starts = base.asked_size(options), starts_of(options["starts"], options["start_length"])
        entrants, left_out = enter(options["policies"], lambda name: Entrant.of(named_or_file(name), name))
        check_field(len(entrants))
        inputs = [*options["policies"], options["starts"], *(entrant.submission for entrant in entrants)]
        csv = None if options["csv"] is None else destinations.check_file(options["csv"], "table", *inputs)
        html = options["html"]
        html = None if html is None else destinations.check_file(html, "HTML page", csv, *inputs)
        # Not at the top, so that a refusal does not wait for the engine to load.
        from training.evaluation.tournament import Tournament

        tournament = Tournament(entrants)
        _load(tournament, left_out)
        contest = tournament.contest(size, options["games"], options["seed"], options["move_seconds"], starts)
        with TemporaryDirectory(prefix="snakelab-games-") as scratch:
            page = ContestPage(tournament, contest, Path(scratch))
            result = _play(tournament, contest, page.keep if html else None)
            asked = {"policies": [score.policy for score in result.scores], **contest.terms(options["seed"])}
            try:
                if csv:
                    files.write_bytes(csv, result.leaderboard_csv())
                if html:
                    files.write_bytes(html, page.html(result, options))
            finally:  # a full disk, or Ctrl-C while the page is made, must not lose the contest
                self.report(options, asked | result.repeatable(), *comparison_in_parts(result))
        if result.not_played:
            raise KeyboardInterrupt


def _load(tournament: "Tournament", left_out: list[Path]) -> None:
    with progress_bars() as shown:
        if left_out:
            shown.say(f"Left out, as data or shared code: {', '.join(path.name for path in left_out)}")
        tournament.load(contests.EntrantsBar(shown, "Loading", tournament.busy))


def _play(tournament: "Tournament", contest: "Contest", keep: "Keep | None") -> ComparisonResult:
    """Ctrl-C keeps the entrants that have finished. A second one gives those up too."""
    with progress_bars() as shown:
        try:
            tournament.play(contest, contests.EntrantsBar(shown, "Playing", tournament.busy), keep)
            return tournament.result(contest, contests.EntrantsBar(shown, "Ranking", {}))
        except KeyboardInterrupt:
            if not tournament.played:
                raise
            shown.say("Interrupted: ranking those that have played.")
            return tournament.result(contest, contests.EntrantsBar(shown, "Ranking", {}))
