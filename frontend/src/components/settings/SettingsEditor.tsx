import { Plus } from "lucide-react";
import { useState } from "react";
import { recipeValue } from "@/api/recipes";
import { type SettingFacts, choicesOf, type Form, type Row } from "@/api/settings";
import { Loaded } from "@/components/layout/Loaded";
import { Button } from "@/components/ui/Button";
import { useRecipes, useSettings } from "@/hooks/queries";
import { useSettingMessages } from "@/i18n/settings";
import { SettingPicker } from "./SettingPicker";
import { SettingRow } from "./SettingRow";
import "./settings.css";

interface SettingsEditorProps {
  label: string;
  form: Form;
  rows: readonly Row[];
  onChange: (rows: Row[]) => void;
  /** The recipe whose values the rows replace, if that is known. */
  recipe?: string;
  /** Which of the server's settings can be added here, and what besides. */
  offer: (all: SettingFacts[]) => SettingFacts[];
}

function firstText(facts: SettingFacts, form: Form, usual: string | undefined): string {
  const choices = choicesOf(facts);
  if (form === "one") return usual ?? choices[0] ?? "";
  if (choices.length > 0) return choices.join(", ");
  return form === "list" ? (usual ?? "") : "";
}

/** No recipe has a value for a plug-in's setting. */
function plugInsDefault({ key, default: value }: SettingFacts): string | undefined {
  return /^(snake|vit|bc|ppo)\.|^[^.]*$/.test(key) ? undefined : String(value);
}

function Catalogue(
  props: SettingsEditorProps & { onPick: (facts: SettingFacts) => void; onClose: () => void },
) {
  const isFree = ({ key }: SettingFacts) => !props.rows.some(({ facts }) => facts.key === key);
  return (
    <Loaded query={useSettings()}>
      {(all) => <SettingPicker offered={props.offer(all).filter(isFree)} {...props} />}
    </Loaded>
  );
}

function Rows({ rows, form, recipe, onChange, added }: SettingsEditorProps & { added: string | undefined }) {
  const t = useSettingMessages();
  const recipes = useRecipes().data;
  return rows.map((row, index) => {
    const usual = recipeValue(recipes, recipe, row.facts.key);
    return (
      <SettingRow
        key={row.facts.key}
        row={row}
        form={form}
        remark={recipe && usual && t.ofRecipe(recipe, usual)}
        autoFocus={row.facts.key === added}
        onChange={(text) => onChange(rows.with(index, { ...row, text }))}
        onDrop={() => onChange(rows.toSpliced(index, 1))}
      />
    );
  });
}

/** The settings that differ from a recipe's, each with its meaning, and checked as it is typed. */
export function SettingsEditor(props: SettingsEditorProps) {
  const { label, form, rows, recipe, onChange } = props;
  const t = useSettingMessages();
  const recipes = useRecipes().data;
  // The picker takes the focus with it when it goes. The row that it added gets it back, or else the button.
  const [picker, setPicker] = useState<{ open?: true; closed?: true; added?: string }>({});
  const add = (facts: SettingFacts) => {
    const usual = recipeValue(recipes, recipe, facts.key) ?? plugInsDefault(facts);
    onChange([...rows, { facts, text: firstText(facts, form, usual) }]);
    setPicker({ added: facts.key });
  };
  return (
    <div className="settings-editor stack tight" role="group" aria-label={label}>
      <Rows {...props} added={picker.added} />
      {picker.open ? (
        <Catalogue {...props} onPick={add} onClose={() => setPicker({ closed: true })} />
      ) : (
        <Button
          className="compact"
          icon={Plus}
          autoFocus={picker.closed}
          onClick={() => setPicker({ open: true })}
        >
          {t.add}
        </Button>
      )}
    </div>
  );
}
