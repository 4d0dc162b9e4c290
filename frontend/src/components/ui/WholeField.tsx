import { type Ranged, readWhole } from "@/api/ranges";
import { useRangeRule } from "@/hooks/useWholeReader";
import { useMessages } from "@/i18n/language";
import { TextField } from "./TextField";

interface WholeFieldProps {
  field: Ranged;
  value: string;
  onChange: (text: string) => void;
  /** What an empty field stands for. Without it, the field must be filled in. */
  placeholder?: string;
  help?: string;
}

/** A whole number, checked as it is typed. */
export function WholeField({ field, ...rest }: WholeFieldProps) {
  const t = useMessages().numbers;
  const ruleOf = useRangeRule();
  const isSound =
    rest.value.trim() === "" ? Boolean(rest.placeholder) : readWhole(field, rest.value) !== null;
  return <TextField numeric label={t[field]} problem={isSound ? undefined : ruleOf(field)} {...rest} />;
}
