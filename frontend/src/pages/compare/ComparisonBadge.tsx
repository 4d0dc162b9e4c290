import type { ComparisonItem } from "@/api/comparisons";
import { Badge } from "@/components/ui/Badge";
import { useCompareMessages } from "@/i18n/compare";

const TONES = {
  queued: "accent",
  running: "accent",
  succeeded: "teal",
  failed: "danger",
  cancelled: "neutral",
} as const;

export function wasCancelled({ error }: ComparisonItem): boolean {
  return error?.reason === "job_cancelled";
}

export function ComparisonBadge({ comparison }: { comparison: ComparisonItem }) {
  const t = useCompareMessages();
  const status = wasCancelled(comparison) ? "cancelled" : comparison.status;
  return <Badge tone={TONES[status]}>{t.statuses[status]}</Badge>;
}
