import { useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { fetchExplanation, requestExplanation } from "@/api/evolve";
import type { RolloutAddress } from "@/api/types";
import { openReplay } from "@/game/replay";

const POLL_MS = 400;

/** Asks why a game was lost, and follows the job until it answers. */
export function useExplanation(address: RolloutAddress) {
  const request = useMutation({ mutationFn: () => requestExplanation(address) });
  const jobId = request.data?.job.job_id;
  const { data, error } = useQuery({
    queryKey: ["explanation", jobId],
    queryFn: () => fetchExplanation(jobId ?? ""),
    enabled: jobId !== undefined,
    gcTime: 0,
    staleTime: Infinity,
    refetchInterval: ({ state }) =>
      !(state.error || state.data?.explanation || state.data?.job.error) && POLL_MS,
  });
  const explanation = data?.explanation ?? null;
  const failure = request.error ?? error ?? data?.job.error ?? null;
  const alternative = useMemo(
    () => explanation?.alternative && openReplay(explanation.alternative),
    [explanation],
  );
  return {
    ask: () => request.mutate(),
    close: request.reset,
    working: !request.isIdle && !explanation && !failure,
    share: data ? data.job.progress.done / data.job.progress.total : 0,
    failure,
    explanation,
    alternative: alternative ?? null,
  };
}

export type Why = ReturnType<typeof useExplanation>;
