import { Check, LockOpen, Play, Square } from "lucide-react";
import { currentLabel, phaseActions } from "@/api/stageFacts";
import type { StageDetail } from "@/api/types";
import { Button } from "@/components/ui/Button";
import { useStageControl } from "@/hooks/useStageControl";
import { useMessages } from "@/i18n/language";
import { ResetControl } from "./ResetControl";
import { StartControl } from "./StartControl";
import type { StartForm } from "./useStartForm";

const LOOKS = {
  stop: { icon: Square, tone: "primary" },
  resume: { icon: Play, tone: "primary" },
  complete: { icon: Check, tone: "plain" },
  reopen: { icon: LockOpen, tone: "plain" },
} as const;

export function Controls({ stage, form }: { stage: StageDetail; form: StartForm }) {
  const t = useMessages().controls;
  const control = useStageControl(stage);
  const start = form.action;
  const stopping = stage.probe.status === "stopping";
  return (
    <div className="row" role="group" aria-label={t.label}>
      {start && <StartControl key={start} stage={stage} action={start} form={form} control={control} />}
      {phaseActions(stage).map((action) => (
        <Button
          key={action}
          {...LOOKS[action]}
          busy={control.isBusy(action) || (action === "stop" && stopping)}
          refusal={control.refusalOf(action)}
          onClick={() => control.send({ action })}
        >
          {t[action](currentLabel(stage) ?? "")}
        </Button>
      ))}
      <ResetControl stage={stage} control={control} />
    </div>
  );
}
