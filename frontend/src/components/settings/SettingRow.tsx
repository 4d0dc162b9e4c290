import { X } from "lucide-react";
import { type ChangeEvent, useId } from "react";
import { type SettingFacts, choicesOf, type Form, readRow, type Row, splitList } from "@/api/settings";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { IconButton } from "@/components/ui/Button";
import { useNetworks } from "@/hooks/usePolicies";
import { type SettingMessages, useSettingMessages } from "@/i18n/settings";
import { formatCount } from "@/lib/format";
import { Meaning } from "./Meaning";

const NAME_A_POLICY = ["inherit", "snake.teacher"];

interface SettingRowProps {
  row: Row;
  form: Form;
  /** Said after the meaning, such as the recipe's own value. */
  remark?: string;
  autoFocus?: boolean;
  onChange: (text: string) => void;
  onDrop?: () => void;
}

function whatItTakes(facts: SettingFacts, t: SettingMessages): string {
  if (facts.kind === "word") return t.takes(facts.words);
  const bounds = (["at_least", "above", "at_most"] as const).flatMap((name) =>
    facts[name] === null ? [] : t.bounds[name](formatCount(facts[name])),
  );
  const kind = t.kinds[facts.kind];
  return t.takes([bounds.length > 0 ? t.bounded(kind, bounds) : kind, ...facts.words]);
}

function Input({ row, form, autoFocus, onChange, id }: SettingRowProps & { id: string }) {
  const t = useSettingMessages();
  const choices = form === "one" ? choicesOf(row.facts) : [];
  const shared = {
    id,
    autoFocus,
    value: row.text,
    "aria-describedby": `${id}-about`,
    "aria-invalid": "fault" in readRow(row, form) || undefined,
    onChange: ({ target }: ChangeEvent<{ value: string }>) => onChange(target.value),
  };
  if (choices.length === 0) {
    const typing = { placeholder: t.examples[form], spellCheck: false, autoComplete: "off" };
    return <input className="text-input" {...typing} {...shared} />;
  }
  return (
    <span className="select">
      <select {...shared}>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </span>
  );
}

function AddPolicy({ row, form, onChange }: SettingRowProps) {
  const t = useSettingMessages();
  const add = (name: string) => onChange(form === "one" ? name : [...splitList(row.text), name].join(", "));
  return (
    <PolicySelect
      label={t.addPolicy}
      none={t.choosePolicy}
      policies={useNetworks()}
      value=""
      onChange={add}
    />
  );
}

export function SettingRow(props: SettingRowProps) {
  const { row, form, remark, onDrop } = props;
  const t = useSettingMessages();
  const id = useId();
  const reading = readRow(row, form);
  return (
    <div className="setting-row">
      <label className="mono" htmlFor={id}>
        {row.facts.key}
      </label>
      <Input {...props} id={id} />
      {onDrop && <IconButton label={t.drop(row.facts.key)} icon={X} onClick={onDrop} />}
      <div id={`${id}-about`} className="setting-about small">
        <p className="problem" aria-live="polite">
          {"fault" in reading &&
            `${t.faults[reading.fault](reading.part ?? "")} ${whatItTakes(row.facts, t)}`}
        </p>
        <p className="muted">
          <Meaning facts={row.facts} /> {remark}
        </p>
      </div>
      {NAME_A_POLICY.includes(row.facts.key) && <AddPolicy {...props} />}
    </div>
  );
}
