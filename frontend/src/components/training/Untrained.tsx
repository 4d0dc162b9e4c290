import type { LucideIcon } from "lucide-react";
import { stageLink } from "@/api/links";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { useMessages } from "@/i18n/language";

interface UntrainedProps {
  stageId: number;
  icon: LucideIcon;
  title: string;
  detail: string;
}

/** Stands in for what training has yet to make, and leads to where it is started. */
export function Untrained({ stageId, ...words }: UntrainedProps) {
  const t = useMessages().next;
  return (
    <div className="card">
      <Placeholder {...words}>
        <LinkButton to={stageLink(stageId)}>{t.open(stageId)}</LinkButton>
      </Placeholder>
    </div>
  );
}
