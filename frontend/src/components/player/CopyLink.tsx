import { Link2 } from "lucide-react";
import { useLocation } from "react-router";
import { Button } from "@/components/ui/Button";
import { useCopy } from "@/hooks/useCopy";
import { useMessages } from "@/i18n/language";
import { STANDALONE } from "@/lib/standalone";

export function CopyLink({ step }: { step: number }) {
  const t = useMessages().player;
  const copy = useCopy(t.copied);
  const { pathname, search } = useLocation();
  if (STANDALONE) return null;
  const query = new URLSearchParams(search);
  query.set("step", String(step));
  return (
    <Button icon={Link2} onClick={() => copy(`${window.location.origin}${pathname}?${query}`)}>
      {t.copyLink}
    </Button>
  );
}
