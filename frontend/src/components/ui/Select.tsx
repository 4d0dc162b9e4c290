import { useId } from "react";
import "./controls.css";

interface SelectProps<Value> {
  label: string;
  options: readonly Value[];
  value: Value;
  onChange: (value: Value) => void;
  nameOf?: (value: Value) => string;
  /** The heading that an option stands under, if any. */
  groupOf?: (value: Value) => string | undefined;
}

function Options<Value extends string | number>({ options, nameOf = String, groupOf }: SelectProps<Value>) {
  const under = (heading?: string) =>
    options
      .filter((option) => groupOf?.(option) === heading)
      .map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ));
  const headings = [...new Set(options.map((option) => groupOf?.(option)))].filter(Boolean);
  return (
    <>
      {under()}
      {headings.map((heading) => (
        <optgroup key={heading} label={heading}>
          {under(heading)}
        </optgroup>
      ))}
    </>
  );
}

export function Select<Value extends string | number>(props: SelectProps<Value>) {
  const { label, options, value, onChange } = props;
  const id = useId();
  const choose = (text: string) => onChange(options.find((option) => String(option) === text) as Value);
  return (
    <div className="select">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => choose(target.value)}>
        <Options {...props} />
      </select>
    </div>
  );
}
