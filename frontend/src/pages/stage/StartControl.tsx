import { Play } from "lucide-react";
import { useState } from "react";
import { limitOptions } from "@/api/limits";
import { tuningOptions } from "@/api/tuning";
import type { StageDetail } from "@/api/types";
import { Button } from "@/components/ui/Button";
import type { StageControl } from "@/hooks/useStageControl";
import { useMessages } from "@/i18n/language";
import { useSettingMessages } from "@/i18n/settings";
import { InheritDialog } from "./InheritDialog";
import type { StartForm } from "./useStartForm";

interface StartControlProps {
  stage: StageDetail;
  action: "start_bc" | "start_ppo";
  form: StartForm;
  control: StageControl;
}

/** What the card of choices adds to a start, or why it cannot be sent. */
function useChosenOptions({ chosen }: StartForm) {
  const t = useMessages().limits;
  const { refusal } = useSettingMessages().tuning;
  const [limits, tuning] = [limitOptions(chosen.limits), tuningOptions(chosen.tuning)];
  return { extras: { ...limits, ...tuning }, fault: !limits ? t.badTarget : !tuning ? refusal : undefined };
}

export function StartControl({ stage, action, form, control }: StartControlProps) {
  const t = useMessages();
  const [asking, setAsking] = useState(false);
  const { query, recipe, chosen } = form;
  const { extras, fault } = useChosenOptions(form);
  const previous = action === "start_bc" ? stage.prev_stage?.stage_id : undefined;
  const options = { ...(chosen.origin ? { inherit: chosen.origin } : { recipe }), ...extras };
  const start = () => (previous ? setAsking(true) : control.send({ action, options, label: form.label }));
  // A start that names no recipe gets the server's default, which may be the wrong one for this machine.
  const unknown = !chosen.origin && !recipe;
  const unready = unknown && query.isError ? t.recipes.unread : fault;
  const busy = control.isBusy(action) || (unknown && query.isPending);
  return (
    <>
      <Button
        tone="primary"
        icon={Play}
        busy={busy}
        refusal={control.refusalOf(action) ?? unready}
        onClick={start}
      >
        {t.controls.start(form.label)}
      </Button>
      {asking && previous && (
        <InheritDialog from={previous} form={form} control={control} onClose={() => setAsking(false)} />
      )}
    </>
  );
}
