"""The forms refuse what the API refuses. This needs no browser."""

import json

from tests.snakeproj.api.conftest import openapi
from tests.system.serving import ROOT

FIELDS = {
    "size": ("NewStage", "size"),
    "games": ("NewComparison", "games"),
    "seed": ("Start", "seed"),
    "rounds": ("Experiment", "rounds"),
    "scoringGames": ("Experiment", "games"),
    "jobs": ("Experiment", "jobs"),
    "trials": ("Experiment", "trials"),
    "confirmSeeds": ("Experiment", "confirm_seeds"),
}


def test_the_consoles_ranges_are_the_apis():
    schemas = openapi()["components"]["schemas"]
    served = {name: schemas[request]["properties"][field] for name, (request, field) in FIELDS.items()}
    ranges = {name: [field["minimum"], field["maximum"]] for name, field in served.items()}
    assert json.loads((ROOT / "frontend/src/api/ranges.json").read_text()) == ranges
