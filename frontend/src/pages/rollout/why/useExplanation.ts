import { useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useSearchParams } from "react-router";
import { fetchExplanation } from "@/api/evolve";
import { cancelJob } from "@/api/jobs";
import { openReplay } from "@/game/replay";

const POLL_MS = 400;

/** Starts the job for one game. */
export type AskWhy = () => ReturnType<typeof fetchExplanation>;

function useAnswer(jobId: string | null) {
  return useQuery({
    queryKey: ["explanation", jobId],
    queryFn: () => fetchExplanation(jobId ?? ""),
    enabled: jobId !== null,
    gcTime: 0,
    staleTime: Infinity,
    refetchInterval: ({ state }) =>
      !(state.error || state.data?.explanation || state.data?.job.error) && POLL_MS,
  });
}

/** The job that was asked for here, or else the one that the page's address named when it opened. */
function useAsking(askWhy: AskWhy) {
  const [query] = useSearchParams();
  const [linked, setLinked] = useState(query.get("why"));
  const request = useMutation({
    mutationFn: askWhy,
    onMutate: () => setLinked(null),
  });
  const close = () => {
    setLinked(null);
    request.reset();
  };
  const jobId = request.data?.job.job_id ?? linked;
  const cancelling = useMutation({ mutationFn: () => cancelJob(jobId ?? ""), onSuccess: close });
  return { request, linked, close, cancel: () => cancelling.mutate(), jobId };
}

/** Asks why a game was lost, and follows the job until it answers. */
export function useExplanation(askWhy: AskWhy) {
  const { request, linked, close, cancel, jobId } = useAsking(askWhy);
  const { data, error, isPending } = useAnswer(jobId);
  const explanation = data?.explanation ?? null;
  const failure = request.error ?? error ?? data?.job.error ?? null;
  const alternative = useMemo(
    () => explanation?.alternative && openReplay(explanation.alternative),
    [explanation],
  );
  return {
    ask: () => request.mutate(),
    close,
    cancel,
    jobId,
    reopening: linked !== null && isPending,
    working: (request.isPending || jobId !== null) && !explanation && !failure,
    job: data?.job,
    failure,
    explanation,
    alternative: alternative ?? null,
  };
}

export type Why = ReturnType<typeof useExplanation>;
