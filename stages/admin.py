from django.contrib import admin

from stages.inspection import InspectionAdmin, StageFilter, share_column, time_column
from stages.models import Checkpoint, Experiment, Phase, Pin, Stage


@admin.register(Stage)
class StageAdmin(InspectionAdmin):
    list_display = (
        "stage_id",
        "status",
        "current_phase",
        "bc_status",
        "bc_skipped",
        "algorithm",
        "ppo_status",
        "bc_episode",
        "ppo_episode",
        "covered",
        "last_updated",
    )
    list_filter = ("status", "bc_status", "ppo_status")
    search_fields = ("stage_id", "status", "bc_status", "ppo_status")
    ordering = ("stage_id",)
    covered = share_column("last_eval_coverage", "last eval coverage")
    last_updated = time_column("last_updated_ms", "last updated")


@admin.register(Phase)
class PhaseAdmin(InspectionAdmin):
    list_display = (
        "id",
        "stage_id",
        "algorithm",
        "status",
        "skipped",
        "episode_count",
        "covered",
        "recipe",
        "device",
    )
    list_filter = (StageFilter, "phase", "status")
    search_fields = ("id", "status", "recipe", "network", "device", "run_id")
    ordering = ("stage_id", "phase")
    covered = share_column("best_coverage", "best coverage")


@admin.register(Checkpoint)
class CheckpointAdmin(InspectionAdmin):
    list_display = (
        "id",
        "trial",
        "stage_id",
        "phase",
        "shelf",
        "covered",
        "step_count",
        "wins",
        "games",
        "is_best",
        "created",
    )
    list_filter = (StageFilter, "phase", "shelf", "is_best")
    search_fields = ("key", "path")
    ordering = ("-created_at_ms",)


@admin.register(Pin)
class PinAdmin(InspectionAdmin):
    list_display = ("name", "source", "size", "network", "covered", "wins", "games", "recipe", "created")
    search_fields = ("name", "source", "run_id")
    ordering = ("-created_at_ms",)


@admin.register(Experiment)
class ExperimentAdmin(InspectionAdmin):
    list_display = ("number", "name", "variant_count", "trial_count", "created")
    search_fields = ("name", "note")
    ordering = ("-number",)
