from urllib.parse import quote, urlencode

from django.contrib import admin
from django.utils.html import format_html

from rollouts.models import Rollout
from rollouts.stored.listing import RolloutRow
from stages.inspection import InspectionAdmin, StageFilter


@admin.register(Rollout)
class RolloutAdmin(InspectionAdmin):
    list_display = (
        "rollout_id",
        "trial",
        "stage_id",
        "phase",
        "source",
        "covered",
        "steps",
        "length_max",
        "end_reason",
        "is_best",
        "created",
        "replay",
    )
    list_filter = (StageFilter, "phase", "source", "is_best")
    search_fields = ("key", "end_reason", "path")
    ordering = ("-created_at_ms",)

    @admin.display(description="coverage", ordering="coverage")
    def covered(self, row: RolloutRow) -> str:
        return f"cut at {row.coverage:.1%}" if row.end_reason == "step_cap" else f"{row.coverage:.1%}"

    def replay(self, row: RolloutRow) -> str:
        address = {name: getattr(row, name) for name in ("stage_id", "phase", "source", "trial")}
        query = urlencode({name: value for name, value in address.items() if value})
        return format_html('<a href="/rollouts/{}?{}">Play</a>', quote(row.rollout_id, safe=""), query)
