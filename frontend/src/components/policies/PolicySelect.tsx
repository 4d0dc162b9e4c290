import type { Policy } from "@/api/policies";
import { Select } from "@/components/ui/Select";
import { usePolicyWords } from "./usePolicyWords";

interface PolicySelectProps {
  label: string;
  policies: readonly Policy[];
  value: string;
  onChange: (name: string) => void;
  /** What to call the choice of no policy, whose value is empty. Without it, there is no such choice. */
  none?: string;
  /** More choices that are not policies, and what to call each. */
  words?: Record<string, string>;
}

/** A name that the list lacks, as from an old link, stays chosen: the server then says what is wrong with it. */
export function PolicySelect({ label, policies, value, onChange, none, words }: PolicySelectProps) {
  const { describe, headingOf } = usePolicyWords();
  const byName = new Map(policies.map((policy) => [policy.name, policy]));
  const others = new Map(Object.entries({ ...(none && { "": none }), ...words }));
  const unlisted = [...new Set([...others.keys(), value])].filter((name) => !byName.has(name));
  const nameOf = (name: string) => {
    const policy = byName.get(name);
    return policy ? describe(policy) : (others.get(name) ?? name);
  };
  const groupOf = (name: string) => {
    const policy = byName.get(name);
    return policy && headingOf(policy);
  };
  const options = [...unlisted, ...byName.keys()];
  return <Select {...{ label, options, value, onChange, nameOf, groupOf }} />;
}
