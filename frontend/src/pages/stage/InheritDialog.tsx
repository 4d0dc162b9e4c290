import { useState } from "react";
import { limitOptions } from "@/api/limits";
import { tuningOptions } from "@/api/tuning";
import type { Checkpoint, RecipeName } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { scoredCoverage } from "@/components/player/CutGames";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Dialog } from "@/components/ui/Dialog";
import { type Offer, Offers } from "@/components/ui/Offers";
import { Select } from "@/components/ui/Select";
import { useCheckpoints } from "@/hooks/queries";
import { usePhaseLabel } from "@/hooks/usePhaseLabel";
import { useNetworks } from "@/hooks/usePolicies";
import type { StageControl } from "@/hooks/useStageControl";
import { type Messages, useMessages } from "@/i18n/language";
import { unbeatenStart } from "@/i18n/startingWeights";
import type { StartForm } from "./useStartForm";

type Inherit = keyof Messages["inherit"]["choices"];

function offersOf(
  checkpoints: readonly Checkpoint[],
  source: string,
  form: StartForm,
  t: Messages,
): Offer<Inherit>[] {
  const { recipe, fitting } = form;
  const newestFirst = checkpoints.toSorted((one, other) => other.episode - one.episode);
  const inherited = (["best", "latest"] as const).map((value) => {
    const name = t.inherit.choices[value];
    const found = newestFirst.find(({ type }) => type === value);
    if (!found?.available) return { value, name, disabled: true, detail: t.inherit.absent };
    if (recipe && !fitting.includes(recipe))
      return { value, name, disabled: true, detail: t.inherit.misfit(recipe) };
    const detail = `${source} · ${found.id} · ${t.fields.coverage} ${scoredCoverage(found, t)}`;
    const unbeaten = value === "best" && unbeatenStart(found, t);
    return { value, name, detail: unbeaten ? `${detail} · ${unbeaten}` : detail };
  });
  return [...inherited, { value: "none", name: t.inherit.choices.none, detail: t.inherit.fresh }];
}

interface InheritDialogProps {
  /** The previous stage. */
  from: number;
  form: StartForm;
  control: StageControl;
  onClose: () => void;
}

function useInheritance({ from, form }: InheritDialogProps) {
  const t = useMessages();
  const address = { stage_id: from, phase: "ppo" } as const;
  const query = useCheckpoints(address);
  const source = `Stage ${from} · ${usePhaseLabel(address)}`;
  const policies = useNetworks();
  const [chosen, choose] = useState<Inherit>();
  const [named, setPolicy] = useState<string>();
  // With nothing inherited, the previous stage's recipe has no claim to come first.
  const [fresh, setFresh] = useState(form.chosen.recipe ?? form.names[0]);
  const other = { value: "other", name: t.inherit.choices.other, detail: t.inherit.ownRecipe } as const;
  const offers = query.data
    ? [...offersOf(query.data, source, form, t), { ...other, disabled: !policies[0] }]
    : [];
  const inherit = chosen ?? offers.find(({ disabled }) => !disabled)?.value;
  const policy = named ?? policies[0]?.name ?? "";
  const recipe = inherit === "none" ? fresh : form.recipe;
  const parentage = inherit === "other" ? { inherit: policy } : { inherit, recipe };
  const options = { ...parentage, ...limitOptions(form.chosen.limits), ...tuningOptions(form.chosen.tuning) };
  const own = form.names.find((name) => name === policies.find(({ name }) => name === policy)?.recipe);
  const { label } = form.startOf(inherit === "other" ? own : recipe);
  return { query, offers, inherit, choose, policies, policy, setPolicy, fresh, setFresh, options, label };
}

function FreshRecipe(props: {
  options: RecipeName[];
  value: RecipeName;
  onChange: (one: RecipeName) => void;
}) {
  const t = useMessages();
  return (
    <div className="stack tight">
      <Select label={t.controls.recipe} {...props} />
      <p className="muted small">{t.recipes.uses[props.value]}</p>
    </div>
  );
}

export function InheritDialog(props: InheritDialogProps) {
  const { from, form, control, onClose } = props;
  const t = useMessages();
  const { query, offers, inherit, choose, policies, policy, setPolicy, fresh, setFresh, options, label } =
    useInheritance(props);
  const [error, onError] = useState<Error>();
  return (
    <Dialog
      title={t.inherit.title}
      description={t.inherit.help(from)}
      confirm={{ label: t.controls.start(label), busy: query.isPending || control.isBusy("start_bc") }}
      error={error}
      onConfirm={() => control.send({ action: "start_bc", options, quiet: true }, { onError })}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() => <Offers label={t.inherit.title} offers={offers} value={inherit} onChange={choose} />}
      </Loaded>
      {inherit === "none" && fresh && <FreshRecipe options={form.names} value={fresh} onChange={setFresh} />}
      {inherit === "other" && (
        <PolicySelect label={t.inherit.policy} policies={policies} value={policy} onChange={setPolicy} />
      )}
    </Dialog>
  );
}
