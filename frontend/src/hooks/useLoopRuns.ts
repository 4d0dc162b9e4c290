import { useQuery } from "@tanstack/react-query";
import { fetchLoopRuns, isLive } from "@/api/evolve";
import { POLL_MS, useBackend } from "./useBackend";

// Every page asks, for the banner. While nothing runs, only a command typed elsewhere can change the answer.
const IDLE_POLL_MS = 5 * POLL_MS;

export function useLoopRuns() {
  const { down } = useBackend();
  return useQuery({
    queryKey: ["evolve"],
    queryFn: fetchLoopRuns,
    refetchInterval: ({ state }) => !down && (state.data?.some(isLive) ? POLL_MS : IDLE_POLL_MS),
  });
}
