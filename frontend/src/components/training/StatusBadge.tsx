import { Check, CircleDashed, CirclePlay, Pause, TriangleAlert } from "lucide-react";
import { hasFailed, phaseStatus, stageStatus } from "@/api/stageFacts";
import type { Phase, PhaseStatus, Stage } from "@/api/types";
import { Badge } from "@/components/ui/Badge";
import { Hint } from "@/components/ui/Hint";
import { useMessages } from "@/i18n/language";

const LOOKS = {
  not_started: { tone: "neutral", icon: CircleDashed },
  running: { tone: "accent", icon: CirclePlay },
  paused: { tone: "amber", icon: Pause },
  completed: { tone: "teal", icon: Check },
} as const;

export function StatusBadge({ status, hint }: { status: PhaseStatus; hint: string }) {
  const t = useMessages();
  return (
    <Hint text={hint}>
      <Badge {...LOOKS[status]} tabIndex={0}>
        {t.status[status]}
      </Badge>
    </Hint>
  );
}

export function StageBadge({ stage }: { stage: Stage }) {
  const t = useMessages();
  const status = stageStatus(stage);
  return <StatusBadge status={status} hint={t.stageHints[status]} />;
}

export function PhaseBadge({ stage, phase }: { stage: Stage; phase: Phase }) {
  const t = useMessages();
  const status = phaseStatus(stage, phase);
  return (
    <span className="row">
      <StatusBadge status={status} hint={t.phaseHints[status]} />
      {hasFailed(stage) && stage.probe.phase === phase && (
        <Hint text={stage.probe.last_error ?? t.training.crashed}>
          <Badge tone="danger" icon={TriangleAlert} tabIndex={0}>
            {t.training.failed}
          </Badge>
        </Hint>
      )}
    </span>
  );
}
