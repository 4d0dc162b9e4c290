"""The routes under /api that hand out a phase's history, its run and its games."""

from django.urls import path

from snakeproj.api.views import exports, history

PHASE = "stages/<int:stage_id>/<str:phase>"

urlpatterns = [
    path(f"{PHASE}/history", history.HistoryView.as_view()),
    path(f"{PHASE}/history.csv", history.HistoryCsvView.as_view()),
    path(f"{PHASE}/run", history.RunView.as_view()),
    path(f"{PHASE}/run.json", history.RunFileView.as_view()),
    path(f"{PHASE}/parent.pt", history.ParentFileView.as_view()),
    path("export/gif", exports.GifView.as_view()),
    path("export/steps", exports.FullFormView.as_view()),
]
