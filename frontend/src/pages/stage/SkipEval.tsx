import { useMutation } from "@tanstack/react-query";
import { SkipForward } from "lucide-react";
import { skipEval } from "@/api/stages";
import type { PhaseAddress } from "@/api/types";
import { Button } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { useChangedStage } from "@/hooks/useStageControl";
import { useToasts } from "@/hooks/useToasts";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";

export function SkipEval({ address }: { address: PhaseAddress }) {
  const t = useMessages().skip;
  const explain = useExplain();
  const { show } = useToasts();
  const changed = useChangedStage();
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: () => skipEval(address),
    onSuccess: (stage) => changed(stage, t.done),
    onError: (error) => show({ tone: "danger", title: t.failed, detail: explain(error) }),
  });
  const action = (
    <Button icon={SkipForward} busy={isPending || isSuccess} onClick={() => mutate()}>
      {t.button}
    </Button>
  );
  return (
    <Notice tone="accent" title={t.title} action={action}>
      {t.help}
    </Notice>
  );
}
