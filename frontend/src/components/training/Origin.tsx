import { Package } from "lucide-react";
import type { PhaseDetail } from "@/api/types";
import { Badge } from "@/components/ui/Badge";
import { useMessages } from "@/i18n/language";

export function ShippedBadge() {
  return (
    <Badge tone="neutral" icon={Package}>
      {useMessages().origin.shipped}
    </Badge>
  );
}

/** The weights that a phase starts from, as the server names them. */
export function Origin({ label, parent }: { label: string; parent: PhaseDetail["parent"] }) {
  const t = useMessages().origin;
  return (
    <p className="small breaking">
      <span className="muted">{label}</span>{" "}
      {parent ? <span className="mono">{parent.name}</span> : t.untrained}{" "}
      {parent?.shipped && <ShippedBadge />}
    </p>
  );
}
