import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { fetchPolicies, ownBest, type Policy } from "@/api/policies";

function firstChoice(policies: readonly Policy[], size: number, preferred: readonly string[]): string {
  const own = preferred.find((name) => policies.some((policy) => policy.name === name));
  return own ?? ownBest(policies.filter((policy) => policy.size === size))?.name ?? "";
}

/** Whose thoughts are shown: at first the first of `preferred` that exists, or else one trained on this board. */
export function useThinker(size: number, preferred: readonly string[] = []) {
  const [shown, setShown] = useState(false);
  const [chosen, choose] = useState<string | null>(null);
  const { data = [], isPending } = useQuery({
    queryKey: ["policies"],
    queryFn: fetchPolicies,
    enabled: shown,
  });
  return {
    shown,
    toggle: () => setShown(!shown),
    policies: data,
    /** Empty for the teacher alone, and null while nothing is to be asked. */
    policy: shown && !isPending ? (chosen ?? firstChoice(data, size, preferred)) : null,
    choose,
  };
}

export type Thinker = ReturnType<typeof useThinker>;
