import { useId } from "react";
import "./controls.css";

interface SelectProps<Value> {
  label: string;
  options: readonly Value[];
  value: Value;
  onChange: (value: Value) => void;
  nameOf?: (value: Value) => string;
}

export function Select<Value extends string | number>(props: SelectProps<Value>) {
  const { label, options, value, onChange, nameOf = String } = props;
  const id = useId();
  return (
    <div className="select">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        value={value}
        onChange={({ target }) => onChange(options[target.selectedIndex] as Value)}
      >
        {options.map((option) => (
          <option key={option} value={option}>
            {nameOf(option)}
          </option>
        ))}
      </select>
    </div>
  );
}
