import { useSearchParams } from "react-router";

/** A page's choices, kept in its address so that a reload or a link shows the same. */
export function useChoices() {
  const [query, setQuery] = useSearchParams();
  /** The first option is the default. */
  const read = <Value extends string>(name: string, options: readonly [Value, ...Value[]]): Value =>
    options.find((option) => option === query.get(name)) ?? options[0];
  const write = (changes: Record<string, string | null>) => {
    const all = Object.entries({ ...Object.fromEntries(query), ...changes });
    const kept = all.filter((entry): entry is [string, string] => entry[1] !== null);
    setQuery(kept, { replace: true, preventScrollReset: true });
  };
  return { query, read, write };
}
