import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { parseTyped } from "@/lib/numbers";

/** What the server takes. A form checks them first, to refuse in the user's language. */
const RANGES = { size: [4, 64], games: [1, 1000], seed: [0, 2 ** 32 - 1] } as const;

/** Reads a number that was typed into a form, or throws an error that names the field and its range. */
export function useWholeReader() {
  const t = useMessages().numbers;
  return (field: keyof typeof RANGES, text: string): number => {
    const [least, most] = RANGES[field];
    const number = parseTyped(text);
    if (number !== null && number >= least && number <= most) return number;
    throw new Error(t.outOfRange(t[field], formatCount(least), formatCount(most)));
  };
}
