import { Hint } from "@/components/ui/Hint";
import "./training.css";

export interface Setting {
  /** As `--set` takes it: the section, a dot, and the name. */
  key: string;
  value: string;
  meaning?: string;
  /** Where the value is not the recipe's, a note that says so. */
  change?: string;
}

/** Flattens the sections of a `run.json`. */
export function settingsOf(sections: Record<string, unknown>): Setting[] {
  return Object.entries(sections).flatMap(([section, values]) =>
    Object.entries(values as object).map(([name, value]) => ({
      key: `${section}.${name}`,
      value: String(value),
    })),
  );
}

export function Entries({ entries }: { entries: Setting[] }) {
  return (
    <dl className="entries mono">
      {entries.map(({ key, value, meaning, change }) => (
        <div key={key}>
          <Hint text={meaning}>
            <dt>{key.slice(key.indexOf(".") + 1)}</dt>
          </Hint>
          <dd>
            {change && <span className="muted">{change} </span>}
            {change ? <mark>{value}</mark> : value}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Settings({ settings }: { settings: Setting[] }) {
  const sectionOf = ({ key }: Setting) => key.split(".")[0];
  return (
    <div className="settings">
      {[...new Set(settings.map(sectionOf))].map((section) => (
        <div key={section}>
          <h3 className="mono">{section}</h3>
          <Entries entries={settings.filter((setting) => sectionOf(setting) === section)} />
        </div>
      ))}
    </div>
  );
}
