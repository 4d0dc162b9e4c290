import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import {
  COMPARISON_NUMBERS,
  type Comparison,
  type ComparisonRequest,
  fetchStarts,
  MOST_POLICIES,
  MOST_STARTS_BYTES,
  MOVE_SECONDS,
  startComparison,
  USUAL_LENGTH,
} from "@/api/comparisons";
import { comparisonLink, newComparisonLink } from "@/api/links";
import { ownBest, type Policy, TEACHER } from "@/api/policies";
import { useWholeReader } from "@/hooks/useWholeReader";
import { useCompareMessages } from "@/i18n/compare";
import { formatBytes } from "@/lib/format";
import { parseDecimal, parseTyped } from "@/lib/numbers";

const TEACHERS_BOARD = 10;

/** The form as it is typed. */
export type Draft = { policies: string[]; starts?: Pick<File, "name" | "size" | "text"> } & Record<
  (typeof COMPARISON_NUMBERS)[number] | "move_seconds" | "start_length",
  string
>;

/** The form, filled in as for this comparison. */
export function againLink(comparison: Comparison): string {
  const { id, starts } = comparison;
  if (!starts) return newComparisonLink(comparison);
  const asked = starts.length
    ? new URLSearchParams({ start_length: String(starts.length) })
    : new URLSearchParams({ starts_of: id, starts_file: starts.file ?? "" });
  return `${newComparisonLink(comparison)}&${asked}`;
}

function earlierStarts(query: URLSearchParams): Draft["starts"] {
  const id = query.get("starts_of");
  return id ? { name: query.get("starts_file") ?? "", size: 0, text: () => fetchStarts(id) } : undefined;
}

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
    start_length: query.get("start_length") ?? "",
    starts: earlierStarts(query),
  };
}

function useStartsReader() {
  const t = useCompareMessages().starts;
  return async ({ starts, start_length }: Draft, size = 0): Promise<Partial<ComparisonRequest>> => {
    if (starts && starts.size > MOST_STARTS_BYTES)
      throw new Error(t.tooLarge(formatBytes(MOST_STARTS_BYTES)));
    // The server takes an empty value as left out, and an empty file must be refused.
    if (starts) return { starts: `${await starts.text()}\n`, starts_file: starts.name };
    if (!start_length.trim()) return {};
    const length = parseTyped(start_length) ?? 0;
    if (length < USUAL_LENGTH || length >= size ** 2)
      throw new Error(t.badLength(USUAL_LENGTH, size ** 2 - 1));
    return { start_length: length };
  };
}

function useStart() {
  const read = useWholeReader();
  const readStarts = useStartsReader();
  const navigate = useNavigate();
  const t = useCompareMessages().form;
  const readSeconds = (text: string) => {
    const [seconds, { least, most }] = [parseDecimal(text) ?? 0, MOVE_SECONDS];
    if (seconds < least || seconds > most) throw new Error(t.badSeconds(least, most));
    return seconds;
  };
  const requestOf = (draft: Draft): ComparisonRequest => ({
    policies: draft.policies,
    size: draft.size ? read("size", draft.size) : undefined,
    games: read("games", draft.games),
    seed: read("seed", draft.seed),
    move_seconds: draft.move_seconds.trim() ? readSeconds(draft.move_seconds) : undefined,
  });
  return useMutation({
    mutationFn: async (draft: Draft) => {
      const request = requestOf(draft);
      return startComparison({ ...request, ...(await readStarts(draft, request.size)) });
    },
    onSuccess: ({ id }) => void navigate(comparisonLink(id)),
  });
}

export function useDraft(policies: Policy[]) {
  const [query] = useSearchParams();
  const [draft, setDraft] = useState(() => firstDraft(query, policies));
  const { mutate, reset, isPending, error } = useStart();
  const sizes = draft.policies.map((chosen) => policies.find(({ name }) => name === chosen)?.size);
  const ownSize = draft.starts ? "" : String(sizes.find(Boolean) ?? TEACHERS_BOARD);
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
