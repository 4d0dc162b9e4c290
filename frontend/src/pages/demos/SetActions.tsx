import { useMutation } from "@tanstack/react-query";
import { CopyPlus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { cloneDemoSet, type DemoSet, demosZipUrl, removeDemoSet } from "@/api/demos";
import { experimentLink } from "@/api/links";
import type { RecipeName } from "@/api/types";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { Notice } from "@/components/ui/Notice";
import { RemoveButton } from "@/components/ui/RemoveButton";
import { Select } from "@/components/ui/Select";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { useDemoMessages } from "@/i18n/demos";
import { useMessages } from "@/i18n/language";

const RECIPES: readonly RecipeName[] = ["fast", "vision", "standard"];
const FEWEST_TO_HOLD_OUT = 3;

function CloneDialog({ set, onClose }: { set: DemoSet; onClose: () => void }) {
  const t = useDemoMessages().clone;
  const [{ controls }, navigate] = [useMessages(), useNavigate()];
  const [recipe, setRecipe] = useState<RecipeName>("fast");
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => cloneDemoSet(set.name, recipe, t.name(set.name)),
  });
  return (
    <Dialog
      title={t.title(set.name)}
      description={t.help}
      confirm={{ label: t.confirm, busy: isPending, refusal: useSlotRefusal() }}
      error={error}
      onConfirm={() =>
        mutate(undefined, { onSuccess: ({ number }) => void navigate(experimentLink(number)) })
      }
      onClose={onClose}
    >
      <Select label={controls.recipe} options={RECIPES} value={recipe} onChange={setRecipe} />
      {set.game_count < FEWEST_TO_HOLD_OUT && <Notice tone="amber" title={t.few} />}
    </Dialog>
  );
}

export function SetActions({
  set,
  small,
  onRemoved,
}: {
  set: DemoSet;
  small?: boolean;
  onRemoved?: () => void;
}) {
  const t = useDemoMessages();
  const [cloning, setCloning] = useState(false);
  const remove = () => removeDemoSet(set.name).then(onRemoved);
  return (
    <>
      <Button
        className={small ? "compact" : ""}
        tone={small ? "plain" : "primary"}
        icon={CopyPlus}
        refusal={set.game_count === 0 ? t.noGames : undefined}
        onClick={() => setCloning(true)}
      >
        {t.clone.button}
      </Button>
      <DownloadButton small={small} name="ZIP" url={demosZipUrl(set.name)} />
      <RemoveButton icon={Trash2} words={t.removeSet(set.name)} list="demo-sets" remove={remove} />
      {cloning && <CloneDialog set={set} onClose={() => setCloning(false)} />}
    </>
  );
}
