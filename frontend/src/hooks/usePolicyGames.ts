import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { followJob, type JobState } from "@/api/jobs";
import { fetchPolicyGame, type PolicyGameRequest, startPolicyGame, watchLink } from "@/api/play";
import { useExplain } from "@/i18n/explain";
import { usePlayMessages } from "@/i18n/play";
import { openGame } from "./queries";
import { useToasts } from "./useToasts";

/** A game that was begun elsewhere, by its job's id, or one to begin now. Leaving before its end cancels it. */
export function usePolicyGame(wanted: string | PolicyGameRequest | null) {
  const [job, onProgress] = useState<JobState>();
  const follow = async ({ signal }: { signal: AbortSignal }) => {
    const isBegun = typeof wanted === "string";
    const first = await (isBegun ? fetchPolicyGame(wanted) : startPolicyGame(wanted as PolicyGameRequest));
    // In development, React mounts a page twice, and the second mount still wants the job.
    if (isBegun) signal.throwIfAborted();
    return followJob(first, fetchPolicyGame, { signal, onProgress, outlivesPage: isBegun });
  };
  const { data, error, refetch } = useQuery({
    queryKey: ["policy-game", wanted],
    queryFn: wanted ? follow : skipToken,
    staleTime: Infinity,
  });
  const rollout = data?.rollout;
  const game = useMemo(() => rollout && openGame(rollout), [rollout]);
  return { id: data?.id, game, job, failure: error, retry: () => void refetch() };
}

/** Has a policy play a game, and opens that in the player. */
export function useWatchPolicy() {
  const t = usePlayMessages().watch;
  const [explain, navigate, { show }] = [useExplain(), useNavigate(), useToasts()];
  const [query] = useSearchParams();
  const { mutate, isPending } = useMutation({
    mutationFn: startPolicyGame,
    onError: (error) => show({ tone: "danger", title: t.failed, detail: explain(error) }),
  });
  const watch = (request: PolicyGameRequest) =>
    mutate(request, { onSuccess: ({ id }) => void navigate(watchLink(query, id)) });
  return { watch, busy: isPending };
}
