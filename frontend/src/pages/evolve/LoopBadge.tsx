import type { LoopStatus } from "@/api/evolve";
import { Badge, type BadgeTone } from "@/components/ui/Badge";
import { useLoopMessages } from "@/i18n/evolve";

const TONES: Record<LoopStatus, BadgeTone> = {
  queued: "accent",
  running: "accent",
  stopping: "accent",
  paused: "amber",
  finished: "teal",
  failed: "danger",
  crashed: "danger",
};

export function LoopBadge({ status }: { status: LoopStatus }) {
  return <Badge tone={TONES[status]}>{useLoopMessages().statuses[status]}</Badge>;
}
