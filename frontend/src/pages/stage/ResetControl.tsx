import { Eraser } from "lucide-react";
import { useState } from "react";
import { currentLabel } from "@/api/stageFacts";
import type { StageDetail } from "@/api/types";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import type { StageControl } from "@/hooks/useStageControl";
import { useToasts } from "@/hooks/useToasts";
import { useMessages } from "@/i18n/language";

interface ResetProps {
  stage: StageDetail;
  control: StageControl;
}

function ResetDialog({ stage, control, onClose }: ResetProps & { onClose: () => void }) {
  const t = useMessages().reset;
  const phase = currentLabel(stage);
  const warning = phase ? t.phase(phase) : t.all;
  return (
    <Dialog
      title={t.title(phase ? `Stage ${stage.stage_id} · ${phase}` : `Stage ${stage.stage_id}`)}
      description={stage.current_phase === "ppo" && !stage.bc_skipped ? `${warning} ${t.keepsBc}` : warning}
      confirm={{
        label: t.confirm,
        danger: true,
        busy: control.isBusy("reset"),
        refusal: control.refusalOf("reset"),
      }}
      onConfirm={() => control.send({ action: "reset" }, { onSettled: onClose })}
      onClose={onClose}
    />
  );
}

/** Greyed when refused, yet still pressable: a press then says why, and sends nothing. */
export function ResetControl({ stage, control }: ResetProps) {
  const t = useMessages().controls;
  const { show } = useToasts();
  // The question is about one run, and is dropped if another tab moves the stage on to a different one.
  const phase = stage.current_phase;
  const subject = phase ? `${phase} ${stage.phases[phase].run_id ?? ""}` : "stage";
  const [asked, setAsked] = useState<string | null>(null);
  if (asked !== null && asked !== subject) setAsked(null);
  const refusal = control.refusalOf("reset");
  const press = () =>
    refusal ? show({ tone: "danger", title: t.failed.reset, detail: refusal }) : setAsked(subject);
  return (
    <>
      <Button tone={refusal ? "greyed" : "plain"} icon={Eraser} hint={refusal} onClick={press}>
        {t.reset}
      </Button>
      {asked === subject && <ResetDialog stage={stage} control={control} onClose={() => setAsked(null)} />}
    </>
  );
}
