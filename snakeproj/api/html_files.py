"""A result as one HTML file: the replies that its page asks for, a few games, and the command."""

from contextlib import suppress
from itertools import product
from typing import Protocol, get_args

from django.http.response import HttpResponseBase

from rollouts.export.standalone import page, repeat_command, short_form
from rollouts.patterns import Patterns
from rollouts.schema import Rollout
from rollouts.starts import Starts
from snakeproj.api.comparisons import COMPARISON, Comparison, get_comparison
from snakeproj.api.experiments import EXPERIMENT, get_experiment
from snakeproj.api.framework.routing import api, attachment
from snakeproj.api.games import HTML
from stages.errors import MissingData
from stages.formats.experiments import ExperimentFolder
from stages.storage.records import JsonObject
from training.runs.experiments.curves import Axis, Figure, variant_curves
from training.runs.experiments.repeating import flags_of
from training.runs.experiments.report import VariantReport, trials_csv
from training.runs.game_names import named_game
from training.runs.kinds.comparison import ComparisonFolder
from training.runs.kinds.experiment import ExperimentSummary
from training.scores import DEFAULT_MOVE_SECONDS, ComparisonResult

TRIALS_WITH_A_GAME = 2  # of each variant
NO_STAGES: JsonObject = {"/api/stages": []}  # which every page polls


class PlayedGames(Protocol):
    def read_game(self, policy: int, game: int) -> Rollout: ...

    def patterns(self, policy: int) -> Patterns: ...


def comparison_page(
    comparison: Comparison,
    played: PlayedGames,
    starts: Starts | None,
    operands: list[str] | None = None,
    starts_path: str | None = None,
) -> bytes:
    """`operands` and `starts_path` are as they were typed, where a command named folders or files."""
    if comparison.result is None:
        raise MissingData("missing_file", "The comparison has no result.")
    route, shared = f"/api/comparisons/{comparison.id}", _shared_games(comparison.result)
    replies = NO_STAGES | {route: comparison.replace(result=_noting_only(shared, comparison.result))}
    for policy in range(len(comparison.policies)):
        replies[f"{route}/patterns/{policy}"] = patterns = played.patterns(policy)
        deadliest = max((place.games for place in patterns.deaths), key=len, default=[])
        for game in {*shared, *deadliest[:1]}:
            rollout = short_form(played.read_game(policy, game))
            replies[f"{route}/games/{game}/{policy}?limit=0"] = {"rollout": rollout}
    table = comparison.result.leaderboard_csv().decode()
    downloads = {f"{route}/leaderboard.csv": ("snake-leaderboard.csv", table)}
    flags = _terms(comparison)
    if starts and starts.positions:
        name = starts.label.file or "starts.jsonl"
        downloads[f"{route}/starts.jsonl"] = name, starts.as_lines().decode()
        flags += ["--starts", starts_path or name]
    elif starts:
        flags += ["--start-length", str(starts.longest)]
    command = repeat_command("compare", operands or comparison.policies, flags)
    return page("comparison", comparison.id, command=command, replies=replies, downloads=downloads)


def _terms(asked: Comparison) -> list[str]:
    terms = f"--size {asked.size} --games {asked.games} --seed {asked.seed}".split()
    is_usual = asked.move_seconds == DEFAULT_MOVE_SECONDS
    return terms if is_usual else [*terms, "--move-seconds", str(asked.move_seconds)]


def _shared_games(result: ComparisonResult) -> set[int]:
    """The same for every entrant, so that any two can be watched side by side."""
    leaders = {place.policy for place in result.leaderboard[:2]}
    notable = (
        game for pair in result.pairs if {pair.first, pair.second} == leaders for game in pair.notable_games
    )
    return {0, next(filter(None, notable), 0)}


def _noting_only(games: set[int], result: ComparisonResult) -> ComparisonResult:
    """The page opens a pair at its first notable game, or else at game 0."""
    pairs = [
        pair.replace(notable_games=[game for game in pair.notable_games if game in games])
        for pair in result.pairs
    ]
    return result.replace(pairs=pairs)


def experiment_page(folder: ExperimentFolder) -> bytes:
    route, detail = f"/api/experiments/{folder.number}", get_experiment(folder.number)
    replies = NO_STAGES | {
        "/api/experiments": [ExperimentSummary.combining(detail)],
        route: detail.replace(tensorboard_command=""),
    }
    for figure, axis in product(get_args(Figure), get_args(Axis)):
        replies[f"{route}/curves?against={axis}&figure={figure}"] = variant_curves(folder, figure, axis)
    experiment = folder.read()
    action = "search" if experiment.search else "run"
    return page(
        "experiment",
        str(folder.number),
        command=repeat_command(f"experiment {action}", [experiment.name], flags_of(experiment)),
        replies=replies,
        games={trial: game for variant in detail.variants for trial, game in _best_games(variant).items()},
        downloads={f"{route}/trials.csv": ("snake-experiment.csv", trials_csv(folder).decode())},
    )


def _best_games(variant: VariantReport) -> dict[str, JsonObject]:
    games: dict[str, JsonObject] = {}
    for trial in variant.trials:
        last = trial.phases[-1]
        if len(games) < TRIALS_WITH_A_GAME:
            with suppress(MissingData):  # it has not got so far
                name = f"{trial.trial}/{last.stage_id}/{last.phase}/eval/best"
                games[trial.trial] = short_form(named_game(name))
    return games


@api.get(f"{COMPARISON}/result.html", file_type=HTML)
def download_comparison_html(comparison_id: str) -> HttpResponseBase:
    """The comparison's page, with a few games of each policy, as one file that needs no server."""
    folder = ComparisonFolder.find(comparison_id)
    html = comparison_page(get_comparison(comparison_id), folder, folder.read_starts())
    return attachment(html, f"snake-comparison-{comparison_id[:8]}.html", HTML)


@api.get(f"{EXPERIMENT}/result.html", file_type=HTML)
def download_experiment_html(number: int) -> HttpResponseBase:
    """The experiment's page, with a few games of each variant, as one file that needs no server."""
    return attachment(experiment_page(ExperimentFolder.find(number)), f"snake-experiment-{number}.html", HTML)
