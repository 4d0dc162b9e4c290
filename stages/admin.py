from django.contrib import admin

from stages.inspection import InspectionAdmin, StageFilter, time_column
from stages.models import Checkpoint, Phase, Stage


@admin.register(Stage)
class StageAdmin(InspectionAdmin):
    list_display = (
        "stage_id",
        "status",
        "current_phase",
        "bc_status",
        "ppo_status",
        "bc_episode",
        "ppo_episode",
        "last_eval_coverage",
        "last_updated",
    )
    list_filter = ("status", "bc_status", "ppo_status")
    search_fields = ("stage_id", "status", "bc_status", "ppo_status")
    ordering = ("stage_id",)
    last_updated = time_column("last_updated_ms", "last updated")


@admin.register(Phase)
class PhaseAdmin(InspectionAdmin):
    list_display = ("id", "stage_id", "phase", "status", "episode_count", "best_coverage", "recipe", "device")
    list_filter = (StageFilter, "phase", "status")
    search_fields = ("id", "status", "recipe", "network", "device", "run_id")
    ordering = ("stage_id", "phase")


@admin.register(Checkpoint)
class CheckpointAdmin(InspectionAdmin):
    list_display = (
        "id",
        "stage_id",
        "phase",
        "shelf",
        "coverage",
        "step_count",
        "wins",
        "games",
        "is_best",
        "created",
    )
    list_filter = (StageFilter, "phase", "shelf", "is_best")
    search_fields = ("key", "path")
    ordering = ("-created_at_ms",)
    created = time_column("created_at_ms", "created")
