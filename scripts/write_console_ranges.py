"""Writes the ranges that the console's forms check, from the API's description."""

import json
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
API = ROOT / "docs/openapi.yaml"
FILE = ROOT / "frontend/src/lib/ranges.json"
# The console's name for each, and the request and the field that have it.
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


def fresh_ranges() -> str:
    schemas = yaml.load(API.read_bytes(), yaml.CSafeLoader)["components"]["schemas"]
    fields = {name: schemas[request]["properties"][field] for name, (request, field) in FIELDS.items()}
    ranges = {name: [field["minimum"], field["maximum"]] for name, field in fields.items()}
    return json.dumps(ranges, indent=2) + "\n"


if __name__ == "__main__":
    FILE.write_text(fresh_ranges())
