import type { ReactNode } from "react";
import type { RecipeName } from "@/api/types";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { SettingsEditor } from "@/components/settings/SettingsEditor";
import { Select } from "@/components/ui/Select";
import { TextField } from "@/components/ui/TextField";
import { WholeField } from "@/components/ui/WholeField";
import { useNetworks } from "@/hooks/usePolicies";
import { useFormMessages } from "@/i18n/experimentForm";
import { useMessages } from "@/i18n/language";
import { type Draft, readBoards, TRAINED, variedKeys } from "./draft";

export interface FieldsProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  recipes: RecipeName[];
}

function Origin({ draft, change, recipes }: FieldsProps) {
  const t = useFormMessages();
  const policies = useNetworks();
  // Weights fit only their own recipe's network, so that recipe comes with them.
  const choose = (inherit: string) => {
    const own = policies.find(({ name }) => name === inherit)?.recipe;
    change({ inherit, recipe: recipes.find((name) => name === own) ?? draft.recipe });
  };
  return (
    <PolicySelect
      label={t.inherit}
      none={t.fresh}
      words={t.inherits}
      policies={policies}
      value={draft.inherit}
      onChange={choose}
    />
  );
}

function Choices(props: FieldsProps) {
  const { draft, change, recipes } = props;
  const t = useFormMessages();
  const { controls, recipes: words } = useMessages();
  const unlessVaried = (key: string, label: string, field: ReactNode) =>
    variedKeys(draft).includes(key) ? <p className="muted">{`${label}: ${t.varied}`}</p> : field;
  const recipe = (
    <>
      <Select
        label={controls.recipe}
        options={recipes}
        value={draft.recipe}
        onChange={(it) => change({ recipe: it })}
      />
      <p className="muted small">{words.uses[draft.recipe]}</p>
    </>
  );
  const phase = { options: TRAINED, value: draft.phase, nameOf: (one: Draft["phase"]) => t.phases[one] };
  return (
    <div className="stack tight choices">
      {unlessVaried("recipe", controls.recipe, recipe)}
      {unlessVaried(
        "phase",
        t.phase,
        <Select label={t.phase} {...phase} onChange={(it) => change({ phase: it })} />,
      )}
      {unlessVaried("inherit", t.inherit, <Origin {...props} />)}
    </div>
  );
}

function Numbers({ draft, change }: FieldsProps) {
  const t = useFormMessages();
  const bound = (field: "rounds" | "scoringGames" | "jobs") => {
    return { field, value: draft[field], onChange: (text: string) => change({ [field]: text }) };
  };
  return (
    <div className="fields">
      <TextField
        label={t.boards}
        help={t.boardsHelp}
        problem={readBoards(draft.boards) ? undefined : t.faults.boards}
        value={draft.boards}
        onChange={(boards) => change({ boards })}
      />
      <WholeField {...bound("rounds")} placeholder={t.budget} help={t.roundsHelp} />
      <WholeField {...bound("scoringGames")} help={t.gamesHelp} />
      <WholeField {...bound("jobs")} help={t.jobsHelp} />
    </div>
  );
}

/** What all the trials have in common. */
export function CommonFields(props: FieldsProps) {
  const { draft, change } = props;
  const t = useFormMessages();
  const varied = variedKeys(draft);
  return (
    <div className="stack">
      <h3>{t.common}</h3>
      <Choices {...props} />
      <Numbers {...props} />
      <h3>{t.fixed}</h3>
      <SettingsEditor
        label={t.fixed}
        form="one"
        rows={draft.fixed}
        recipe={varied.includes("recipe") ? undefined : draft.recipe}
        offer={(all) => all.filter(({ key }) => !varied.includes(key))}
        onChange={(fixed) => change({ fixed })}
      />
    </div>
  );
}
