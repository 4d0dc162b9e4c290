import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useNavigate } from "react-router";
import { fetchPolicyGame, playLink, type PolicyGameRequest, startPolicyGame } from "@/api/play";
import { useExplain } from "@/i18n/explain";
import { usePlayMessages } from "@/i18n/play";
import { openGame } from "./queries";
import { useToasts } from "./useToasts";

const POLL_MS = 250;

/** Follows the job in which a policy plays, until it has its game or has failed. */
export function usePolicyGame(id: string | undefined) {
  const { data, error, refetch } = useQuery({
    queryKey: ["policy-game", id],
    queryFn: id ? () => fetchPolicyGame(id) : skipToken,
    staleTime: Infinity,
    refetchInterval: ({ state }) => !(state.error || state.data?.rollout || state.data?.job.error) && POLL_MS,
  });
  const rollout = data?.rollout;
  const game = useMemo(() => rollout && openGame(rollout), [rollout]);
  return { game, job: data?.job, failure: error ?? data?.job.error, refetch };
}

/** Has a policy play a game, and opens that in the player. */
export function useWatchPolicy() {
  const t = usePlayMessages().watch;
  const [explain, navigate, { show }] = [useExplain(), useNavigate(), useToasts()];
  const { mutate, isPending } = useMutation({
    mutationFn: startPolicyGame,
    onError: (error) => show({ tone: "danger", title: t.failed, detail: explain(error) }),
  });
  const watch = (request: PolicyGameRequest) =>
    mutate(request, { onSuccess: ({ id }) => void navigate(playLink({ watch: id })) });
  return { watch, busy: isPending };
}
