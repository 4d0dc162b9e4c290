import { Play } from "lucide-react";
import { useState } from "react";
import type { RecipeName, StageDetail } from "@/api/types";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Button } from "@/components/ui/Button";
import { Select } from "@/components/ui/Select";
import { useRecipes } from "@/hooks/queries";
import { useNetworks } from "@/hooks/usePolicies";
import type { StageControl } from "@/hooks/useStageControl";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { InheritDialog } from "./InheritDialog";

interface StartControlProps {
  stage: StageDetail;
  action: "start_bc" | "start_ppo";
  control: StageControl;
}

/** A phase that starts from a checkpoint must keep its network, so that recipe comes before the server's. */
function useRecipeChoice({ stage, action }: StartControlProps) {
  const { data } = useRecipes();
  const [chosen, choose] = useState<RecipeName>();
  const names = data?.recipes.map(({ name }) => name) ?? [];
  const parents = action === "start_ppo" ? stage.phases.bc.recipe : stage.prev_stage?.recipe;
  return { names, choose, recipe: chosen ?? names.find((name) => name === parents) ?? data?.default };
}

/** The smallest stage asks no question before it starts, so its other origins are offered beside the button. */
function Origin({ value, onChange }: { value: string; onChange: (name: string) => void }) {
  const t = usePolicyMessages().start;
  const policies = useNetworks();
  if (policies.length === 0) return null;
  return <PolicySelect label={t.from} none={t.untrained} {...{ policies, value, onChange }} />;
}

export function StartControl(props: StartControlProps) {
  const { stage, action, control } = props;
  const t = useMessages().controls;
  const { names, recipe, choose } = useRecipeChoice(props);
  const [asking, setAsking] = useState(false);
  const [origin, setOrigin] = useState("");
  const previous = action === "start_bc" ? stage.prev_stage?.stage_id : undefined;
  const options = origin ? { inherit: origin } : { recipe };
  const start = () => (previous ? setAsking(true) : control.send({ action, options }));
  const state = { busy: control.isBusy(action), refusal: control.refusalOf(action) };
  return (
    <>
      {action === "start_bc" && !previous && <Origin value={origin} onChange={setOrigin} />}
      {recipe && !origin && <Select label={t.recipe} options={names} value={recipe} onChange={choose} />}
      <Button tone="primary" icon={Play} {...state} onClick={start}>
        {t[action]}
      </Button>
      {asking && previous && (
        <InheritDialog from={previous} recipe={recipe} control={control} onClose={() => setAsking(false)} />
      )}
    </>
  );
}
