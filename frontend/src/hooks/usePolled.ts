import { type SkipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { POLL_MS, useBackend } from "./useBackend";

/** Polls while the back end answers. What could never be loaded is not asked for again until a retry. */
export function usePolled<Data>(
  queryKey: readonly unknown[],
  queryFn: (() => Promise<Data>) | SkipToken,
): UseQueryResult<Data> {
  const { down } = useBackend();
  return useQuery({
    queryKey,
    queryFn,
    refetchInterval: ({ state }) => (down || state.data === undefined ? false : POLL_MS),
  });
}
