import type { SettingFacts } from "@/api/settings";
import { SettingsEditor } from "@/components/settings/SettingsEditor";
import { Segmented } from "@/components/ui/Segmented";
import { TextField } from "@/components/ui/TextField";
import { WholeField } from "@/components/ui/WholeField";
import { useFormMessages } from "@/i18n/experimentForm";
import type { FieldsProps } from "./CommonFields";
import { choiceFacts, MODES, readSeeds, variedKeys } from "./draft";

export function SeedsField({ value, onChange }: { value: string; onChange: (seeds: string) => void }) {
  const t = useFormMessages();
  const problem = readSeeds(value) ? undefined : t.faults.seeds;
  return <TextField label={t.seeds} help={t.seedsHelp} {...{ problem, value, onChange }} />;
}

function SearchNumbers({ draft, change }: FieldsProps) {
  return (
    <div className="fields">
      {(["trials", "confirmSeeds", "seed"] as const).map((field) => (
        <WholeField
          key={field}
          field={field}
          value={draft[field]}
          onChange={(text) => change({ [field]: text })}
        />
      ))}
    </div>
  );
}

function Editor({ draft, change, recipes }: FieldsProps) {
  const t = useFormMessages();
  const choices = draft.mode === "grid" ? choiceFacts(recipes, t) : [];
  const isFree = ({ key }: SettingFacts) => !draft.fixed.some(({ facts }) => facts.key === key);
  // The choices' meanings are the console's own words, and must follow a change of language.
  const rows = draft[draft.mode].map((row) => ({
    ...row,
    facts: choices.find(({ key }) => key === row.facts.key) ?? row.facts,
  }));
  return (
    <SettingsEditor
      label={t.varying}
      form={draft.mode === "grid" ? "list" : "space"}
      rows={rows}
      recipe={variedKeys(draft).includes("recipe") ? undefined : draft.recipe}
      offer={(all) => [...choices, ...all.filter(isFree)]}
      onChange={(changed) => change({ [draft.mode]: changed })}
    />
  );
}

/** What sets the trials apart: a grid on several seeds, or a search. */
export function VariedFields(props: FieldsProps) {
  const { draft, change } = props;
  const t = useFormMessages();
  return (
    <div className="stack">
      <div className="row spread">
        <h3>{t.varying}</h3>
        <Segmented
          label={t.varying}
          options={MODES}
          value={draft.mode}
          nameOf={(mode) => t.modes[mode]}
          onChange={(mode) => change({ mode })}
        />
      </div>
      <p className="muted small">{t.modesHelp[draft.mode]}</p>
      <Editor key={draft.mode} {...props} />
      {draft.mode === "grid" && <SeedsField value={draft.seeds} onChange={(seeds) => change({ seeds })} />}
      {draft.mode === "search" && <SearchNumbers {...props} />}
    </div>
  );
}
