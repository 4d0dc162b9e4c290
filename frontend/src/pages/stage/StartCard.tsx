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
function Origin({ form: { chosen, names, choose } }: { form: StartForm }) {
  const t = usePolicyMessages().start;
  const policies = useNetworks();
  if (policies.length === 0) return null;
  const onChange = (origin: string) => {
    const own = policies.find(({ name }) => name === origin)?.recipe;
    choose({ origin, recipe: names.find((name) => name === own) });
  };
  return <PolicySelect label={t.from} none={t.untrained} value={chosen.origin} {...{ policies, onChange }} />;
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
  const { action, query, recipe, chosen, choose, phase, label } = form;
  if (!action) return null;
  const origin = action === "start_bc" && !stage.prev_stage && <Origin form={form} />;
  return (
    <Card title={t.recipes.title(label)} aside={origin}>
      {chosen.origin ? (
        <p className="muted">{t.recipes.ofOrigin(chosen.origin)}</p>
      ) : (
        <Loaded query={query}>{() => <RecipeOffers stage={stage} form={form} />}</Loaded>
      )}
      {action === "start_bc" && phase === "ppo" && <p className="muted small">{t.skipped.why}</p>}
      <LimitFields limits={chosen.limits} onChange={(limits) => choose({ limits })} />
      <TuningFields
        start={action === "start_ppo" ? "afterBc" : phase}
        recipe={chosen.origin ? undefined : recipe}
        tuning={chosen.tuning}
        onChange={(tuning) => choose({ tuning })}
      />
    </Card>
  );
}
