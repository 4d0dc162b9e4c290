import { type ChangeEvent, useId } from "react";
import "./controls.css";

interface TextFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  numeric?: boolean;
  /** Makes it a box with this many lines: of code, unless it is `prose`. */
  rows?: number;
  prose?: boolean;
  maxLength?: number;
  autoFocus?: boolean;
  help?: string;
  /** What is wrong with the text. It takes the place of the help. */
  problem?: string;
}

export function TextField({ label, onChange, numeric, rows, prose, help, problem, ...rest }: TextFieldProps) {
  const id = useId();
  const note = problem ?? help;
  const change = ({ target }: ChangeEvent<{ value: string }>) => onChange(target.value);
  const state = { "aria-invalid": Boolean(problem) || undefined, "aria-describedby": note && `${id}-note` };
  const shared = { id, onChange: change, spellCheck: false, autoComplete: "off", ...state, ...rest };
  return (
    <div className="stack tight">
      <label htmlFor={id}>{label}</label>
      {rows ? (
        <textarea className={prose ? "text-input prose" : "text-input mono"} rows={rows} {...shared} />
      ) : (
        <input className="text-input" inputMode={numeric ? "numeric" : undefined} {...shared} />
      )}
      {note && (
        <p id={`${id}-note`} className={problem ? "problem small" : "muted small"} aria-live="polite">
          {note}
        </p>
      )}
    </div>
  );
}
