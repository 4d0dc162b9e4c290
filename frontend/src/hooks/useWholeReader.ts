import { type Ranged, RANGES, readWhole } from "@/api/ranges";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";

/** Names a field and its range. */
export function useRangeRule() {
  const t = useMessages().numbers;
  return (field: Ranged) =>
    t.outOfRange(t[field], formatCount(RANGES[field][0]), formatCount(RANGES[field][1]));
}

/** Reads a number that was typed into a form, or throws an error that names the field and its range. */
export function useWholeReader() {
  const ruleOf = useRangeRule();
  return (field: Ranged, text: string): number => {
    const number = readWhole(field, text);
    if (number === null) throw new Error(ruleOf(field));
    return number;
  };
}
