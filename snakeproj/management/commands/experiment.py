from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any, get_args

from snakeproj.management import base, destinations, experiment_tables
from snakeproj.management.display import progress_bars
from stages.errors import BadParameter
from stages.formats.experiments import ExperimentFolder
from stages.storage import files
from training.foreground.experiment import LOGGER, carry_out
from training.foreground.signals import steered_by_signals
from training.runs.experiments import request
from training.runs.experiments.curves import Axis
from training.runs.experiments.plot import plot
from training.runs.experiments.report import report, trials_csv
from training.runs.kinds.experiment import ExperimentRun
from training.scores import DEFAULT_GAMES
from training.settings.recipes import assignments, parse_flags

ACTIONS = {
    "run": "Train each variant on each seed. Ctrl-C pauses, and the same command resumes.",
    "search": "Search ranges of settings with Optuna, and confirm the winner on fresh seeds.",
    "show": "The scores over seeds, and the verdict.",
    "list": "Every experiment.",
    "stop": "Pause an experiment that another process is running.",
    "note": "Replace an experiment's note.",
    "remove": "Delete an experiment, with its trials.",
}


class Command(base.Command):
    help = "Named runs side by side, over seeds and settings: run, search, show, list, stop, note, remove."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = base.add_actions(parser, ACTIONS)
        for name in ACTIONS.keys() - {"list"}:
            actions[name].add_argument("name", metavar="NAME")
        for name in ("run", "search"):
            _add_design_arguments(actions[name])
        _add_grid_arguments(actions["run"])
        _add_search_arguments(actions["search"])
        actions["note"].add_argument("note", metavar="TEXT")
        show = actions["show"]
        show.add_argument("--plot", metavar="FILE", help="Draw the curves: a .png, .svg or .pdf.")
        show.add_argument("--against", choices=get_args(Axis), default="steps", help="The plot's x axis.")
        show.add_argument("--csv", metavar="FILE", help="Write a row for each trial.")
        show.add_argument("--html", metavar="FILE", help="Write the result as one page, to send to someone.")

    def handle(self, *args: Any, **options: Any) -> None:
        if (action := options["action"]) == "list":
            summaries = [run.summary() for run in ExperimentRun.every()]
            return self.report(options, summaries, experiment_tables.listing(summaries))
        if action in ("run", "search"):
            with progress_bars(LOGGER) as shown:
                run = carry_out(_request(options), steered_by_signals(patient=False), shown)
            return self._show(run, options)
        run = ExperimentRun(ExperimentFolder.find(options["name"]))
        if action == "show":
            _write_files(run.folder, options)
            return self._show(run, options)
        if action == "remove":
            run.remove()
            return self.report(options, {"removed": run.folder.number}, f"{run.folder} is removed.")
        run.stop() if action == "stop" else run.annotate(options["note"])
        summary = run.summary()
        return self.report(options, summary, *experiment_tables.heading(summary))

    def _show(self, run: ExperimentRun, options: dict[str, Any]) -> None:
        summary, found = run.summary(), report(run.folder)
        self.report(options, vars(summary) | vars(found), *experiment_tables.answer(summary, found))


def _number(name: str) -> Callable[[str], int]:
    return base.number(int, *request.LIMITS[name])


def _add_design_arguments(parser: ArgumentParser) -> None:
    base.add_training_arguments(parser)
    base.add_origin_arguments(parser)
    parser.add_argument("--note", metavar="TEXT", help="What it is for.")
    games_help = f"The unseen games that score each trial. Default: {DEFAULT_GAMES}."
    parser.add_argument("--games", type=_number("games"), metavar="G", help=games_help)
    jobs_help = "Train N trials side by side, each in a process. Default: 1."
    parser.add_argument("--jobs", type=_number("jobs"), metavar="N", help=jobs_help)
    parser.set_defaults(vary=[], over=[], trials=None, confirm_seeds=None)


def _add_grid_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seeds", "--seed", metavar="0,1,2", help="Or a range, such as 0..9. Default: 0.")
    vary_help = "A setting, or recipe, inherit or phase, and its values. Repeat it for a grid."
    parser.add_argument("--vary", action="append", default=[], metavar="KEY=A,B", help=vary_help)


def _add_search_arguments(parser: ArgumentParser) -> None:
    over_help = "A setting and its range, such as ppo.lr=1e-5..1e-2:log, or its choices. May be repeated."
    parser.add_argument("--over", action="append", default=[], metavar="KEY=LOW..HIGH", help=over_help)
    usual = f"Default: {request.DEFAULT_SEARCH_TRIALS}. A search ends sooner if its choices run out."
    parser.add_argument("--trials", type=_number("trials"), metavar="N", help=usual)
    parser.add_argument("--seed", dest="seeds", metavar="S", help="Of the search's trials. Default: 0.")
    seeds_help = f"The fresh seeds that confirm the winner. Default: {request.DEFAULT_CONFIRM_SEEDS}."
    parser.add_argument("--confirm-seeds", type=_number("confirm_seeds"), metavar="N", help=seeds_help)


def _request(options: dict[str, Any]) -> request.Request:
    if options["action"] == "search" and options["stage"] is not None and not options["over"]:
        raise BadParameter("bad_parameter", "A search needs --over, such as --over ppo.lr=1e-5..1e-2:log.")
    return request.Request(
        **{name: options[name] for name in ("name", "note", *request.CHOICES, *request.LIMITS)},
        sizes=() if options["stage"] is None else base.board_sizes(options["stage"]),
        settings=parse_flags(options["set"]),
        seeds=() if options["seeds"] is None else request.parse_seeds(options["seeds"]),
        vary=request.parse_vary(assignments(options["vary"]), "--vary"),
        over=request.parse_over(assignments(options["over"]), "--over"),
        trusted=True,
    )


def _write_files(folder: ExperimentFolder, options: dict[str, Any]) -> None:
    picture, table, page = options["plot"], options["csv"], options["html"]
    plot_path = None if picture is None else destinations.check_file(picture, "plot", table, page)
    csv_path = None if table is None else destinations.check_file(table, "table", page)
    html_path = None if page is None else destinations.check_file(page, "HTML page")
    if plot_path:
        files.write_bytes(plot_path, plot(folder, options["against"], plot_path.suffix))
    if csv_path:
        files.write_bytes(csv_path, trials_csv(folder))
    if html_path:
        from snakeproj.api.html_files import experiment_page  # here, as the API is slow to import

        files.write_bytes(html_path, experiment_page(folder))
