import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import {
  COMPARISON_NUMBERS,
  type ComparisonRequest,
  MOST_POLICIES,
  MOVE_SECONDS,
  startComparison,
} from "@/api/comparisons";
import { comparisonLink } from "@/api/links";
import { ownBest, type Policy, TEACHER } from "@/api/policies";
import { useWholeReader } from "@/hooks/useWholeReader";
import { useCompareMessages } from "@/i18n/compare";
import { parseDecimal } from "@/lib/numbers";

const TEACHERS_BOARD = 10;

/** The form as it is typed. */
export type Draft = { policies: string[]; move_seconds: string } & Record<
  (typeof COMPARISON_NUMBERS)[number],
  string
>;

/** An experiment's variants on one seed, or with one variant, its seeds. */
function ofExperiment(number: string | null, policies: Policy[]): string[] {
  const own = policies.map(({ name }) => name).filter((name) => name.startsWith(`experiments/${number}/`));
  const seedOf = (name = "") => /-s\d+\//.exec(name)?.[0];
  const rivals = own.filter((name) => seedOf(name) === seedOf(own[0]));
  return rivals.length > 1 ? rivals : own;
}

/** What the address asks for; failing that, the user's own best network against the teacher. */
function firstDraft(query: URLSearchParams, policies: Policy[]): Draft {
  const asked = [...query.getAll("policy"), ...ofExperiment(query.get("experiment"), policies)];
  const [first = ownBest(policies)?.name ?? TEACHER, second = TEACHER, ...more] = asked;
  return {
    policies: [first, second, ...more].slice(0, MOST_POLICIES),
    size: query.get("size") ?? "",
    games: query.get("games") ?? "100",
    seed: query.get("seed") ?? "0",
    move_seconds: query.get("move_seconds") ?? "",
  };
}

function useStart() {
  const read = useWholeReader();
  const navigate = useNavigate();
  const t = useCompareMessages().form;
  const readSeconds = (text: string) => {
    const [seconds, { least, most }] = [parseDecimal(text) ?? 0, MOVE_SECONDS];
    if (seconds < least || seconds > most) throw new Error(t.badSeconds(least, most));
    return seconds;
  };
  const requestOf = (draft: Draft): ComparisonRequest => ({
    policies: draft.policies,
    size: read("size", draft.size),
    games: read("games", draft.games),
    seed: read("seed", draft.seed),
    move_seconds: draft.move_seconds.trim() ? readSeconds(draft.move_seconds) : undefined,
  });
  return useMutation({
    mutationFn: async (draft: Draft) => startComparison(requestOf(draft)),
    onSuccess: ({ id }) => void navigate(comparisonLink(id)),
  });
}

export function useDraft(policies: Policy[]) {
  const [query] = useSearchParams();
  const [draft, setDraft] = useState(() => firstDraft(query, policies));
  const { mutate, reset, isPending, error } = useStart();
  const sizes = draft.policies.map((chosen) => policies.find(({ name }) => name === chosen)?.size);
  const ownSize = String(sizes.find(Boolean) ?? TEACHERS_BOARD);
  const change = (changes: Partial<Draft>) => {
    if (error) reset();
    setDraft({ ...draft, ...changes });
  };
  return {
    draft,
    ownSize,
    error,
    busy: isPending,
    change,
    start: () => mutate({ ...draft, size: draft.size.trim() || ownSize }),
  };
}
