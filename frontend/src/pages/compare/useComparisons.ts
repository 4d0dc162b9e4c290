import { useQuery } from "@tanstack/react-query";
import {
  type ComparedGame,
  fetchComparedGame,
  fetchComparison,
  fetchComparisons,
  isUnderWay,
} from "@/api/comparisons";
import { useOpenedGame } from "@/hooks/queries";
import { useBackend } from "@/hooks/useBackend";
import { usePolled } from "@/hooks/usePolled";

const JOB_POLL_MS = 500;

export function useComparisons() {
  return usePolled(["comparisons"], fetchComparisons);
}

export function useComparedGame(address: ComparedGame) {
  return useOpenedGame(["compared", address], () => fetchComparedGame(address));
}

/** Polled until it ends, after which it never changes. */
export function useComparison(id: string) {
  const { down } = useBackend();
  return useQuery({
    queryKey: ["comparison", id],
    queryFn: () => fetchComparison(id),
    refetchInterval: ({ state }) => (!down && state.data && isUnderWay(state.data) ? JOB_POLL_MS : false),
  });
}
