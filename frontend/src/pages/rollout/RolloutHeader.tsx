import type { ReactNode } from "react";
import { checkpointsLink, stageLink } from "@/api/links";
import type { RolloutAddress } from "@/api/types";
import { PageHeader } from "@/components/layout/PageHeader";
import { Badge } from "@/components/ui/Badge";
import { usePhaseLabel } from "@/hooks/usePhaseLabel";
import { useTrialTrail } from "@/hooks/useTrialTrail";
import { useMessages } from "@/i18n/language";

export function RolloutHeader({ address, children }: { address: RolloutAddress; children?: ReactNode }) {
  const t = useMessages();
  const { rollout_id, stage_id, source } = address;
  const phaseLabel = usePhaseLabel(address);
  const trail = useTrialTrail(address.trial) ?? [
    { name: t.nav.stages, to: "/" },
    { name: `Stage ${stage_id}`, to: stageLink(stage_id) },
  ];
  const manualSet = {
    name: t.checkpoints.manual,
    to: checkpointsLink(address, rollout_id.split("-")[0]),
  };
  return (
    <PageHeader
      title={`Rollout ${rollout_id}`}
      trail={source === "manual" ? [...trail, manualSet] : trail}
      badges={<Badge tone="accent">{`${phaseLabel} · ${source}`}</Badge>}
    >
      {children}
    </PageHeader>
  );
}
