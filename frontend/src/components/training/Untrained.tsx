import type { LucideIcon } from "lucide-react";
import { stageLink } from "@/api/links";
import type { PhaseAddress } from "@/api/types";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { useListedStage } from "@/hooks/useFollowed";
import { useMessages } from "@/i18n/language";

interface UntrainedProps {
  address: PhaseAddress;
  icon: LucideIcon;
  title: string;
  detail: string;
}

/** Stands in for what training has yet to make, and leads to where a stage's is started. */
export function Untrained({ address, ...words }: UntrainedProps) {
  const { stage_id, phase, trial } = address;
  const { next: t, skipped } = useMessages();
  const isSkipped = useListedStage(address)?.bc_skipped && phase === "bc";
  return (
    <div className="card">
      <Placeholder {...words} {...(isSkipped && { title: skipped.title, detail: skipped.here })}>
        {!trial && <LinkButton to={stageLink(stage_id)}>{t.open(stage_id)}</LinkButton>}
      </Placeholder>
    </div>
  );
}
