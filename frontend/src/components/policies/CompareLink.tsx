import { Scale } from "lucide-react";
import { newComparisonLink } from "@/api/links";
import { LinkButton } from "@/components/ui/Button";
import { useMessages } from "@/i18n/language";

/** Opens the form for a comparison, with these policies filled in. */
export function CompareLink({ policies, small }: { policies: string[]; small?: boolean }) {
  const t = useMessages();
  return (
    <LinkButton small={small} icon={Scale} to={newComparisonLink({ policies })}>
      {t.nav.compare}
    </LinkButton>
  );
}
