"""The kinds of run that a worker can be handed. Each says only what is its own."""

from training.runs.kinds.comparison import ComparisonJob
from training.runs.kinds.experiment import EstimateJob, ExperimentRun
from training.runs.kinds.explanation import ExplanationJob
from training.runs.kinds.manual_games import ManualGamesJob
from training.runs.kinds.play import GameJob, InsightJob
from training.runs.kinds.rl_loop import LoopRun
from training.runs.kinds.stage import StageRun
from training.runs.lifecycle.run import AnyRun

RUN_KINDS: dict[str, type[AnyRun]] = {
    kind.__name__: kind
    for kind in (
        StageRun,
        LoopRun,
        ManualGamesJob,
        ExplanationJob,
        ComparisonJob,
        ExperimentRun,
        EstimateJob,
        GameJob,
        InsightJob,
    )
}
