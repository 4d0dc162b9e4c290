import { Check, CircleDashed, CirclePlay, Pause, SkipForward, TriangleAlert, Unplug } from "lucide-react";
import { hasFailed, phaseStatus, stageStatus } from "@/api/stageFacts";
import type { Phase, Stage } from "@/api/types";
import { Badge } from "@/components/ui/Badge";
import { Hint } from "@/components/ui/Hint";
import { useMessages } from "@/i18n/language";

const LOOKS = {
  not_started: { tone: "neutral", icon: CircleDashed },
  running: { tone: "accent", icon: CirclePlay },
  paused: { tone: "amber", icon: Pause },
  completed: { tone: "teal", icon: Check },
  skipped: { tone: "neutral", icon: SkipForward },
  interrupted: { tone: "amber", icon: Unplug },
} as const;

function StatusBadge({ status, hint }: { status: keyof typeof LOOKS; hint: string }) {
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
  const status = stage.probe.stale_running ? "interrupted" : stageStatus(stage);
  return <StatusBadge status={status} hint={t.stageHints[status]} />;
}

export function PhaseBadge({ stage, phase }: { stage: Stage; phase: Phase }) {
  const t = useMessages();
  if (phase === "bc" && stage.bc_skipped) return <StatusBadge status="skipped" hint={t.skipped.here} />;
  const stored = phaseStatus(stage, phase);
  const status = stored === "running" && stage.probe.stale_running ? "interrupted" : stored;
  const builtOn = phase === "bc" && status === "completed" && stage.ppo_status !== "not_started";
  return (
    <span className="row">
      <StatusBadge
        status={status}
        hint={builtOn ? t.phaseHints.builtOn(stage.algorithm) : t.phaseHints[status]}
      />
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
