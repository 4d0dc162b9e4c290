import { useMutation, useQuery } from "@tanstack/react-query";
import { Zap } from "lucide-react";
import { useState } from "react";
import { currentEstimate } from "@/api/stageFacts";
import { fetchSwitchPlan, switchRecipe } from "@/api/stages";
import type { RecipeName, StageDetail, Switch } from "@/api/types";
import { Origin } from "@/components/training/Origin";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { Notice } from "@/components/ui/Notice";
import { useBackend } from "@/hooks/useBackend";
import { useChangedStage } from "@/hooks/useStageControl";
import { formatDuration } from "@/i18n/duration";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";

function SwitchDialog({ stage, asked, onClose }: { stage: StageDetail; asked: Switch; onClose: () => void }) {
  const t = useMessages().pace;
  const changed = useChangedStage();
  const plan = useQuery({
    queryKey: ["switch", stage.stage_id, asked],
    queryFn: () => fetchSwitchPlan(stage.stage_id, asked),
    gcTime: 0,
  });
  const explain = useExplain();
  const refusal = !plan.data && plan.error ? explain(plan.error) : undefined;
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => switchRecipe(stage.stage_id, asked),
    onSuccess: (answer) => changed(answer, t.switched(asked.recipe)),
  });
  return (
    <Dialog
      title={t.switchTitle(stage.stage_id, asked.recipe)}
      description={t.switchHelp(asked.recipe)}
      confirm={{ label: t.switchConfirm, danger: true, busy: isPending || plan.isPending, refusal }}
      error={error ?? (refusal ? plan.error : null)}
      onConfirm={() => mutate(undefined, { onSuccess: onClose })}
      // Closing would hide a failure, and could not call the switch back.
      onClose={() => isPending || onClose()}
    >
      {plan.data && <Origin label={t.switchOrigin} parent={plan.data.parent} />}
    </Dialog>
  );
}

/** Says that the rest of the budget takes hours, and names the recipe that does not. */
function Hours({ stage, onAsk }: { stage: StageDetail; onAsk: (asked: Switch) => void }) {
  const t = useMessages();
  const { down } = useBackend();
  const estimate = currentEstimate(stage);
  const run_id = stage.current_phase && stage.phases[stage.current_phase].run_id;
  if (!estimate?.quicker_recipe || !run_id) return null;
  const recipe = estimate.quicker_recipe as RecipeName;
  const action = (
    <Button icon={Zap} refusal={down ? t.backend.down : undefined} onClick={() => onAsk({ recipe, run_id })}>
      {t.pace.switchTo(recipe)}
    </Button>
  );
  return (
    <Notice tone="amber" title={t.pace.slow(formatDuration(estimate.remaining_seconds, t))} action={action}>
      {t.pace.quicker(recipe, t.recipes.uses[recipe])}
    </Notice>
  );
}

export function QuickerWay({ stage }: { stage: StageDetail }) {
  // The run is noted at the press, so that a yes cannot clear one that another tab has started since.
  const [asked, setAsked] = useState<Switch | null>(null);
  return (
    <>
      <Hours stage={stage} onAsk={setAsked} />
      {asked && <SwitchDialog stage={stage} asked={asked} onClose={() => setAsked(null)} />}
    </>
  );
}
