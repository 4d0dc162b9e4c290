import { Play } from "lucide-react";
import { useState } from "react";
import type { RecipeName, StageDetail } from "@/api/types";
import { Button } from "@/components/ui/Button";
import { Select } from "@/components/ui/Select";
import { useRecipes } from "@/hooks/queries";
import type { StageControl } from "@/hooks/useStageControl";
import { useMessages } from "@/i18n/language";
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

export function StartControl(props: StartControlProps) {
  const { stage, action, control } = props;
  const t = useMessages().controls;
  const { names, recipe, choose } = useRecipeChoice(props);
  const [asking, setAsking] = useState(false);
  const previous = action === "start_bc" ? stage.prev_stage : null;
  const start = () => (previous ? setAsking(true) : control.send({ action, options: { recipe } }));
  return (
    <>
      {recipe && <Select label={t.recipe} options={names} value={recipe} onChange={choose} />}
      <Button
        tone="primary"
        icon={Play}
        busy={control.isBusy(action)}
        refusal={control.refusalOf(action)}
        onClick={start}
      >
        {t[action]}
      </Button>
      {asking && previous && (
        <InheritDialog
          from={previous.stage_id}
          recipe={recipe}
          control={control}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
