"""The routes under /api. None has a trailing slash."""

from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from snakeproj.api.views import (
    checkpoints,
    comparisons,
    controls,
    evolve,
    exports,
    history,
    policies,
    rollouts,
    service,
    stages,
)

STAGE = "stages/<int:stage_id>"
PHASE = f"{STAGE}/<str:phase>"
COMPARISON = "comparisons/<str:comparison_id>"

urlpatterns = [
    path("health", service.HealthView.as_view()),
    path("recipes", service.RecipesView.as_view()),
    path("stats", service.StatsView.as_view()),
    path("schema", SpectacularAPIView.as_view()),
    path("stages", stages.StageListView.as_view()),
    path(STAGE, stages.StageDetailView.as_view()),
    path(f"{STAGE}/remove", stages.RemoveStageView.as_view()),
    path(f"{STAGE}/pause", controls.PauseStageView.as_view()),
    path(f"{STAGE}/resume", controls.ResumeStageView.as_view()),
    path(f"{STAGE}/complete", controls.CompleteStageView.as_view()),
    path(f"{STAGE}/reopen", controls.ReopenStageView.as_view()),
    path(f"{STAGE}/reset", controls.ResetStageView.as_view()),
    path(f"{STAGE}/switch", controls.SwitchRecipeView.as_view()),
    path(f"{PHASE}/start", controls.StartPhaseView.as_view()),
    path(f"{PHASE}/resume", controls.ResumePhaseView.as_view()),
    path(f"{PHASE}/stop", controls.StopPhaseView.as_view()),
    path(f"{PHASE}/complete", controls.CompletePhaseView.as_view()),
    path(f"{PHASE}/log", stages.PhaseLogView.as_view()),
    path(f"{PHASE}/history", history.HistoryView.as_view()),
    path(f"{PHASE}/history.csv", history.HistoryCsvView.as_view()),
    path(f"{PHASE}/run", history.RunView.as_view()),
    path(f"{PHASE}/run.json", history.RunFileView.as_view()),
    path(f"{PHASE}/parent.pt", history.ParentFileView.as_view()),
    path("checkpoints", checkpoints.CheckpointListView.as_view()),
    path("checkpoints/<str:checkpoint_id>/rollouts", checkpoints.ManualRolloutsView.as_view()),
    path("jobs/<str:job_id>", checkpoints.JobView.as_view()),
    path("rollouts", rollouts.RolloutListView.as_view()),
    path("rollouts/<str:rollout_id>", rollouts.RolloutView.as_view()),
    path("rollouts/<str:rollout_id>/explanation", evolve.ExplainView.as_view()),
    path("explanations/<str:job_id>", evolve.ExplanationView.as_view()),
    path("evolve", evolve.LoopRunsView.as_view()),
    path("evolve/<int:run>", evolve.LoopRunView.as_view()),
    path("evolve/<int:run>/stop", evolve.StopLoopView.as_view()),
    path("evolve/<int:run>/resume", evolve.ResumeLoopView.as_view()),
    path("policies", policies.PolicyListView.as_view()),
    path("pins", policies.PinListView.as_view()),
    path("pins/<str:name>/remove", policies.RemovePinView.as_view()),
    path("pretrained", policies.PretrainedListView.as_view()),
    path("pretrained/<str:pretrained_id>/game", policies.PretrainedGameView.as_view()),
    path("comparisons", comparisons.ComparisonListView.as_view()),
    path(COMPARISON, comparisons.ComparisonView.as_view()),
    path(f"{COMPARISON}/cancel", comparisons.CancelComparisonView.as_view()),
    path(f"{COMPARISON}/remove", comparisons.RemoveComparisonView.as_view()),
    path(f"{COMPARISON}/games/<int:game>/<int:policy>", comparisons.ComparisonGameView.as_view()),
    path("export/gif", exports.GifView.as_view()),
    path("export/steps", exports.FullFormView.as_view()),
]
