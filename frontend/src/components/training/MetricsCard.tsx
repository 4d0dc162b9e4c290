import { ChartLine } from "lucide-react";
import { useState } from "react";
import { historyLink } from "@/api/links";
import { chartedPhase } from "@/api/stageFacts";
import type { Phase, StageDetail } from "@/api/types";
import { LineChart } from "@/components/chart/LineChart";
import type { Series } from "@/components/chart/plot";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Placeholder } from "@/components/ui/Placeholder";
import { useMessages } from "@/i18n/language";
import { PhaseSwitch } from "./PhaseSwitch";

function seriesOf({ algorithm }: StageDetail, phase: Phase): Series[] {
  if (phase === "bc") return [{ metric: "bc_loss", mayBeLogarithmic: true }];
  return [{ metric: "ppo_loss", title: `${algorithm.toLowerCase()}_loss` }, { metric: "reward_mean" }];
}

/** The user's choice of phase holds until a phase starts, resumes or is reset. */
function useShownPhase(stage: StageDetail) {
  const [choice, setChoice] = useState<Phase | null>(null);
  const [seenStatus, setSeenStatus] = useState(stage.ppo_status);
  if (seenStatus !== stage.ppo_status) {
    setSeenStatus(stage.ppo_status);
    if (["running", "not_started"].includes(stage.ppo_status)) setChoice(null);
  }
  return [choice ?? chartedPhase(stage), setChoice] as const;
}

function Aside({
  stage,
  phase,
  onChange,
}: {
  stage: StageDetail;
  phase: Phase;
  onChange: (one: Phase) => void;
}) {
  const t = useMessages().stage;
  return (
    <div className="row">
      <LinkButton small tone="quiet" icon={ChartLine} to={historyLink({ stage_id: stage.stage_id, phase })}>
        {t.wholeRun}
      </LinkButton>
      {stage.ppo_status !== "not_started" && !stage.bc_skipped && (
        <PhaseSwitch algorithm={stage.algorithm} value={phase} onChange={onChange} />
      )}
    </div>
  );
}

export function MetricsCard({ stage }: { stage: StageDetail }) {
  const t = useMessages().stage;
  const [phase, choose] = useShownPhase(stage);
  const samples = phase ? stage.metrics[phase] : [];
  return (
    <Card title={t.metrics} aside={phase && <Aside stage={stage} phase={phase} onChange={choose} />}>
      {phase && samples.length > 0 ? (
        <LineChart key={phase} samples={samples} series={seriesOf(stage, phase)} />
      ) : (
        <Placeholder icon={ChartLine} title={t.noMetrics} detail={t.noMetricsHelp} />
      )}
      {phase === "ppo" && samples.length > 0 && <p className="muted small">{t.rewardMean}</p>}
    </Card>
  );
}
