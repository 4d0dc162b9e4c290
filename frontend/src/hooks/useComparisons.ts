import { useQuery } from "@tanstack/react-query";
import { fetchComparison, fetchComparisons, isUnderWay } from "@/api/comparisons";
import { useBackend } from "./useBackend";
import { usePolled } from "./usePolled";

const JOB_POLL_MS = 500;

export function useComparisons() {
  return usePolled(["comparisons"], fetchComparisons);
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
