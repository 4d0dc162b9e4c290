import type { LucideIcon } from "lucide-react";
import { stageLink } from "@/api/links";
import type { PhaseAddress } from "@/api/types";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { useMessages } from "@/i18n/language";

interface UntrainedProps {
  address: PhaseAddress;
  icon: LucideIcon;
  title: string;
  detail: string;
}

/** Stands in for what training has yet to make, and leads to where a stage's is started. */
export function Untrained({ address: { stage_id, trial }, ...words }: UntrainedProps) {
  const t = useMessages().next;
  return (
    <div className="card">
      <Placeholder {...words}>
        {!trial && <LinkButton to={stageLink(stage_id)}>{t.open(stage_id)}</LinkButton>}
      </Placeholder>
    </div>
  );
}
