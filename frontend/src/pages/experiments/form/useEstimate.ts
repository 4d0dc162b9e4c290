import { type QueryFunctionContext, skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import {
  askEstimate,
  type ExperimentEstimate,
  type ExperimentRequest,
  fetchEstimate,
} from "@/api/experiments";

const TYPING_MS = 800;
const JOB_POLL_MS = 500;

function isOver(estimate: ExperimentEstimate | undefined, error: Error | null): boolean {
  return error !== null || estimate?.job.status === "succeeded" || estimate?.job.status === "failed";
}

/** The first call queues the job, and the later ones follow it. */
function askOrFollow({ client, queryKey }: QueryFunctionContext<[string, string | null]>) {
  const known = client.getQueryData<ExperimentEstimate>(queryKey);
  return known ? fetchEstimate(known.id) : askEstimate(JSON.parse(queryKey[1] ?? ""));
}

/** Estimates a request once the typing rests. Only one job is queued at a time. */
export function useEstimate(request: ExperimentRequest | null) {
  const wanted = request && JSON.stringify({ ...request, note: undefined, jobs: undefined });
  const [asked, setAsked] = useState<string | null>(null);
  const { data, error } = useQuery({
    queryKey: ["estimate", asked],
    queryFn: asked === null ? skipToken : askOrFollow,
    refetchInterval: ({ state }) => !isOver(state.data, state.error) && JOB_POLL_MS,
  });
  const isWorking = asked !== null && !isOver(data, error);
  useEffect(() => {
    if (isWorking) return;
    const timer = setTimeout(() => setAsked(wanted), TYPING_MS);
    return () => clearTimeout(timer);
  }, [wanted, isWorking]);
  return asked === wanted ? { estimate: data, failure: error ?? data?.job.error } : {};
}
