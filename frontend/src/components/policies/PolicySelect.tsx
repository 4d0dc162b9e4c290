import { trialIn } from "@/api/phases";
import type { Policy } from "@/api/policies";
import { Select } from "@/components/ui/Select";
import type { Messages } from "@/i18n/en";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { startingWeights } from "@/i18n/startingWeights";
import { formatBoard, formatPercent } from "@/lib/format";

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

function describe({ name, kind, size, coverage, episode, experiment }: Policy, t: Messages): string {
  const board = size !== null && (kind === "pin" || kind === "evolved" || experiment) && formatBoard(size);
  const score = coverage !== null && `${t.fields.coverage.toLowerCase()} ${formatPercent(coverage)}`;
  return [experiment ?? name, startingWeights(episode, t), board, score].filter(Boolean).join(" · ");
}

/** A name that the list lacks, as from an old link, stays chosen: the server then says what is wrong with it. */
export function PolicySelect({ label, policies, value, onChange, none, words }: PolicySelectProps) {
  const t = usePolicyMessages();
  const messages = useMessages();
  const byName = new Map(policies.map((policy) => [policy.name, policy]));
  const others = new Map(Object.entries({ ...(none && { "": none }), ...words }));
  const unlisted = [...new Set([...others.keys(), value])].filter((name) => !byName.has(name));
  const nameOf = (name: string) => {
    const policy = byName.get(name);
    return policy ? describe(policy, messages) : (others.get(name) ?? name);
  };
  const groupOf = (name: string) => {
    const policy = byName.get(name);
    const trial = policy?.experiment && trialIn(name);
    return trial ? t.ofExperiment(trial.number) : policy && t.kinds[policy.kind];
  };
  const options = [...unlisted, ...byName.keys()];
  return <Select {...{ label, options, value, onChange, nameOf, groupOf }} />;
}
