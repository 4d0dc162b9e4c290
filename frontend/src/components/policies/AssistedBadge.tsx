import { Badge } from "@/components/ui/Badge";
import { usePolicyMessages } from "@/i18n/policies";

export function AssistedBadge() {
  const t = usePolicyMessages();
  return (
    <Badge tone="amber" title={t.assistedHelp}>
      {t.assisted}
    </Badge>
  );
}
