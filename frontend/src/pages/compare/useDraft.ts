import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import {
  COMPARISON_NUMBERS,
  type ComparisonRequest,
  MOST_POLICIES,
  startComparison,
} from "@/api/comparisons";
import { comparisonLink } from "@/api/links";
import { ownBest, type Policy, TEACHER } from "@/api/policies";
import { useWholeReader } from "@/hooks/useWholeReader";

const TEACHERS_BOARD = 10;

/** The form as it is typed. */
export type Draft = { policies: string[] } & Record<(typeof COMPARISON_NUMBERS)[number], string>;

/** What the address asks for; failing that, the user's own best network against the teacher. */
function firstDraft(query: URLSearchParams, policies: Policy[]): Draft {
  const [first = ownBest(policies)?.name ?? TEACHER, second = TEACHER, ...more] = query.getAll("policy");
  return {
    policies: [first, second, ...more].slice(0, MOST_POLICIES),
    size: query.get("size") ?? "",
    games: query.get("games") ?? "100",
    seed: query.get("seed") ?? "0",
  };
}

function useStart() {
  const read = useWholeReader();
  const navigate = useNavigate();
  const requestOf = (draft: Draft): ComparisonRequest => ({
    policies: draft.policies,
    size: read("size", draft.size),
    games: read("games", draft.games),
    seed: read("seed", draft.seed),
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
