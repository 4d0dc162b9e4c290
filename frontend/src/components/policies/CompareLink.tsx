import { Scale } from "lucide-react";
import type { ComparisonRequest } from "@/api/comparisons";
import { newComparisonLink } from "@/api/links";
import { LinkButton } from "@/components/ui/Button";
import { useMessages } from "@/i18n/language";

interface CompareLinkProps extends Partial<ComparisonRequest> {
  label?: string;
  small?: boolean;
}

/** Opens the form for a comparison, filled in. */
export function CompareLink({ label, small, ...request }: CompareLinkProps) {
  const t = useMessages();
  return (
    <LinkButton small={small} icon={Scale} to={newComparisonLink(request)}>
      {label ?? t.nav.compare}
    </LinkButton>
  );
}
