import type { SettingFacts } from "@/api/settings";
import { type Tuning, tuningOptions } from "@/api/tuning";
import { SettingsEditor } from "@/components/settings/SettingsEditor";
import { Disclosure } from "@/components/ui/Disclosure";
import { WholeField } from "@/components/ui/WholeField";
import { type Messages, useMessages } from "@/i18n/language";
import { type SettingMessages, useSettingMessages } from "@/i18n/settings";

/** What follows BC keeps its network, and the target has a field of its own. Demonstrations bring BC back. */
const IDLE_SETTINGS = {
  bc: /^ppo\.|^snake\.(algorithm|reward)$|target_coverage$/,
  ppo: /^bc\.(?!demos$)|target_coverage$/,
  afterBc: /^bc\.|^vit\.|^snake\.(network|view)$|target_coverage$/,
};

interface TuningFieldsProps {
  start: keyof typeof IDLE_SETTINGS;
  recipe: string | undefined;
  tuning: Tuning;
  onChange: (tuning: Tuning) => void;
}

/** The title says what is chosen, so that a folded choice is never a hidden one. */
function describe(tuning: Tuning, t: SettingMessages["tuning"], { fields }: Messages): string {
  const options = tuningOptions(tuning);
  if (!options) return t.title(t.unreadable);
  const seed = options.seed === undefined ? [] : [`${fields.seed.toLowerCase()} ${options.seed}`];
  const settings = Object.entries(options.settings ?? {}).map(([key, value]) => `${key}=${value}`);
  return t.title([...seed, ...settings].join(", ") || t.untouched);
}

export function TuningFields({ start, recipe, tuning, onChange }: TuningFieldsProps) {
  const t = useSettingMessages().tuning;
  const messages = useMessages();
  const offer = (all: SettingFacts[]) => all.filter(({ key }) => !IDLE_SETTINGS[start].test(key));
  return (
    <Disclosure title={describe(tuning, t, messages)}>
      <div className="stack tuning">
        <WholeField
          field="seed"
          placeholder={t.seedHint}
          value={tuning.seed}
          onChange={(seed) => onChange({ ...tuning, seed })}
        />
        <SettingsEditor
          label={messages.fields.settings}
          form="one"
          rows={tuning.rows}
          onChange={(rows) => onChange({ ...tuning, rows })}
          {...{ recipe, offer }}
        />
        <p className="muted small">{t.help}</p>
      </div>
    </Disclosure>
  );
}
