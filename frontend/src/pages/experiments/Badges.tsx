import { FileDiff, Scissors, TrendingDown, TriangleAlert, Undo2 } from "lucide-react";
import type { ExperimentItem, Trial } from "@/api/experiments";
import { Badge, type BadgeTone } from "@/components/ui/Badge";
import { Hint } from "@/components/ui/Hint";
import { useExperimentMessages } from "@/i18n/experiments";

type Status = ExperimentItem["status"] | Trial["status"];

const TONES: Record<Status, BadgeTone> = {
  queued: "accent",
  pending: "neutral",
  running: "accent",
  stopping: "accent",
  paused: "amber",
  completed: "teal",
  failed: "danger",
  crashed: "danger",
  pruned: "neutral",
};

const FLAGS = {
  best_is_start: { tone: "amber", icon: Undo2 },
  collapsed: { tone: "danger", icon: TrendingDown },
  failed: { tone: "danger", icon: TriangleAlert },
  plug_in_changed: { tone: "amber", icon: FileDiff },
  pruned: { tone: "neutral", icon: Scissors },
} as const;

export function RunBadge({ status }: { status: Status }) {
  return <Badge tone={TONES[status]}>{useExperimentMessages().statuses[status]}</Badge>;
}

/** A reason to doubt a score. `count` is of the trials that it is true of, among `total`. */
export function Flag({
  flag,
  count,
  total = 1,
}: {
  flag: keyof typeof FLAGS;
  count: number;
  total?: number;
}) {
  const t = useExperimentMessages();
  if (count === 0) return null;
  return (
    <Hint text={t.flagsExplained[flag]}>
      <Badge {...FLAGS[flag]} tabIndex={0}>
        {t.flags[flag]}
        {total > 1 && ` ${count}/${total}`}
      </Badge>
    </Hint>
  );
}

export function TrialBadges({ trial }: { trial: Trial }) {
  return (
    <span className="flags">
      <RunBadge status={trial.status} />
      <Flag flag="best_is_start" count={Number(trial.best_is_start)} />
      <Flag flag="collapsed" count={Number(trial.collapsed)} />
      <Flag flag="plug_in_changed" count={Number(trial.plug_in_changed)} />
    </span>
  );
}
