import type { RecipeName, StageDetail } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { LimitFields } from "@/components/training/LimitFields";
import { Card } from "@/components/ui/Card";
import { Offers } from "@/components/ui/Offers";
import { useNetworks } from "@/hooks/usePolicies";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { TuningFields } from "./TuningFields";
import type { StartForm } from "./useStartForm";

/** The smallest stage asks no question before it starts, so its other origins are offered here. */
function Origin({ value, onChange }: { value: string; onChange: (name: string) => void }) {
  const t = usePolicyMessages().start;
  const policies = useNetworks();
  if (policies.length === 0) return null;
  return <PolicySelect label={t.from} none={t.untrained} {...{ policies, value, onChange }} />;
}

function RecipeOffers({ stage, form }: { stage: StageDetail; form: StartForm }) {
  const { recipes: t, controls } = useMessages();
  const { action, query, parent, names, fitting, recipe, choose } = form;
  const source = action === "start_ppo" ? "BC" : `Stage ${stage.prev_stage?.stage_id}`;
  const tagOf = (name: RecipeName) => {
    if (name === parent?.recipe) return t.sameAs(source);
    return name === query.data?.suggested ? t.suggested : undefined;
  };
  const offers = names.map((name) => ({ value: name, name, detail: t.uses[name], tag: tagOf(name) }));
  const onChange = (name: RecipeName) => choose({ recipe: name });
  return (
    <>
      <Offers across label={controls.recipe} offers={offers} value={recipe} onChange={onChange} />
      {action === "start_bc" && recipe && !fitting.includes(recipe) && (
        <p className="muted small">{t.cannotInherit(recipe, source)}</p>
      )}
    </>
  );
}

/** The choices for the next start. Each has a default, so Start works without a look at them. */
export function StartCard({ stage, form }: { stage: StageDetail; form: StartForm }) {
  const t = useMessages();
  const { action, query, recipe, chosen, choose } = form;
  if (!action) return null;
  const phase = action === "start_bc" ? "bc" : "ppo";
  const origin = action === "start_bc" && !stage.prev_stage && (
    <Origin value={chosen.origin} onChange={(name) => choose({ origin: name })} />
  );
  return (
    <Card title={t.recipes.title(phase.toUpperCase())} aside={origin}>
      {chosen.origin ? (
        <p className="muted">{t.recipes.ofOrigin(chosen.origin)}</p>
      ) : (
        <Loaded query={query}>{() => <RecipeOffers stage={stage} form={form} />}</Loaded>
      )}
      <LimitFields limits={chosen.limits} onChange={(limits) => choose({ limits })} />
      <TuningFields
        phase={phase}
        recipe={chosen.origin ? undefined : recipe}
        tuning={chosen.tuning}
        onChange={(tuning) => choose({ tuning })}
      />
    </Card>
  );
}
