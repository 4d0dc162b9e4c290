import { type ChangeEvent, useId } from "react";
import "./controls.css";

interface TextFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  numeric?: boolean;
  /** Makes it a box of code with this many lines. */
  rows?: number;
}

export function TextField({ label, onChange, numeric, rows, ...rest }: TextFieldProps) {
  const id = useId();
  const change = ({ target }: ChangeEvent<{ value: string }>) => onChange(target.value);
  const shared = { id, onChange: change, spellCheck: false, autoComplete: "off", ...rest };
  return (
    <div className="stack tight">
      <label htmlFor={id}>{label}</label>
      {rows ? (
        <textarea className="text-input mono" rows={rows} {...shared} />
      ) : (
        <input className="text-input" inputMode={numeric ? "numeric" : undefined} {...shared} />
      )}
    </div>
  );
}
