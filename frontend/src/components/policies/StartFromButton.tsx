import { useMutation } from "@tanstack/react-query";
import { Sprout } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { limitOptions, NO_LIMITS } from "@/api/limits";
import { stageLink } from "@/api/links";
import { phaseToStart, recipeValue } from "@/api/recipes";
import { currentLabel } from "@/api/stageFacts";
import { startPhase } from "@/api/stages";
import type { StartOptions } from "@/api/types";
import { LimitFields } from "@/components/training/LimitFields";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { Select } from "@/components/ui/Select";
import { useRecipes, useStage } from "@/hooks/queries";
import { useBackend } from "@/hooks/useBackend";
import { useNetworks } from "@/hooks/usePolicies";
import { useRefusals } from "@/hooks/useStageControl";
import { useToasts } from "@/hooks/useToasts";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";

function useStartFrom(options: StartOptions) {
  const t = useMessages().controls;
  const { show } = useToasts();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (stage_id: number) => startPhase({ stage_id, phase: "bc" }, options),
    onSuccess: (stage) => {
      show({ tone: "success", title: t.started(currentLabel(stage) ?? "") });
      void navigate(stageLink(stage.stage_id));
    },
  });
}

function useFirstPhaseLabel(policy: string): string {
  const recipes = useRecipes().data;
  const recipe = useNetworks().find(({ name }) => name === policy)?.recipe ?? undefined;
  return phaseToStart((key) => recipeValue(recipes, recipe, key)).label;
}

function StartFromDialog(props: { policy: string; sizes: number[]; onClose: () => void }) {
  const { policy, sizes, onClose } = props;
  const t = usePolicyMessages().start;
  const { controls, limits: words } = useMessages();
  const label = useFirstPhaseLabel(policy);
  const [size, setSize] = useState(sizes[0] ?? 0);
  const [limits, setLimits] = useState(NO_LIMITS);
  const options = limitOptions(limits);
  const { mutate, isPending, error } = useStartFrom({ inherit: policy, ...options });
  const refusal = useRefusals(useStage(size).data)("start_bc") ?? (options ? undefined : words.badTarget);
  return (
    <Dialog
      title={t.title(policy)}
      description={t.help}
      confirm={{ label: controls.start(label), busy: isPending, refusal }}
      error={error}
      onConfirm={() => mutate(size)}
      onClose={onClose}
    >
      <Select label="Stage" options={[...new Set([...sizes, size])]} value={size} onChange={setSize} />
      <LimitFields limits={limits} onChange={setLimits} />
    </Dialog>
  );
}

/** Starts any stage that has not begun from a policy's weights. */
export function StartFromButton({ policy, small }: { policy: string; small?: boolean }) {
  const t = usePolicyMessages().start;
  const { stages } = useBackend();
  const [asking, setAsking] = useState(false);
  const sizes = (stages.data ?? []).filter((it) => it.current_phase === null).map((it) => it.stage_id);
  const refusal = sizes.length === 0 ? t.noStage : undefined;
  return (
    <>
      <Button
        className={small ? "compact" : ""}
        icon={Sprout}
        refusal={refusal}
        onClick={() => setAsking(true)}
      >
        {t.button}
      </Button>
      {asking && <StartFromDialog policy={policy} sizes={sizes} onClose={() => setAsking(false)} />}
    </>
  );
}
