"""Runs of the RL Loop as the API shows them."""

from snakeproj.api.present.records import Fields
from snakeproj.api.serializers.common import QUESTION_TYPES
from stages.errors import MissingData
from stages.storage.files import Document, Shape
from stages.storage.lines import tail_records
from training.runs.evolving import status
from training.runs.evolving.folders import LoopFolder
from training.runs.evolving.plans import read_plan

METRICS_SHOWN, QUESTIONS_READ, QUESTIONS_SHOWN = 400, 400, 4
NUMBER = float | int
METRICS: Shape = {
    "episode": int,
    **dict.fromkeys(("success_rate", "exploration_rate"), NUMBER),
    **dict.fromkeys(("avg_reward", "policy_stability"), NUMBER | None),
}
QUESTION: Shape = {
    **dict.fromkeys(("id", "type", "question", "expected_answer", "answer"), str),
    **{"episode": int, "context": dict, "as_expected": bool, "topic": str | None, "move": dict | None},
}


def run_summary(folder: LoopFolder) -> Fields:
    found = status.probe(folder)
    shown = {"run": folder.number, "stats": status.read_stats(folder), **vars(found)}
    try:
        plan = read_plan(folder)
    except MissingData as error:  # one damaged run must not take the list down
        return shown | {"status": "failed", "last_error": error.message}
    return shown | vars(plan) | {"max_episodes": plan.settings.training.max_episodes}


def run_detail(folder: LoopFolder) -> Fields:
    metrics = tail_records(folder.files.journal("metrics"), METRICS, METRICS_SHOWN)
    return run_summary(folder) | {"metrics": metrics, "questions": _newest_questions(folder)}


def _newest_questions(folder: LoopFolder) -> list[Document]:
    recent = tail_records(folder.files.journal("questions"), QUESTION, QUESTIONS_READ)[::-1]
    of_type = ([one for one in recent if one["type"] == kind] for kind in QUESTION_TYPES)
    return sorted((one for group in of_type for one in group[:QUESTIONS_SHOWN]), key=recent.index)
