import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef } from "react";

/** Reads something costly, and again only when `moment` changes. While there is no moment, nothing is read. */
export function useRenewed<Data>(
  queryKey: readonly unknown[],
  queryFn: () => Promise<Data>,
  moment: string | undefined,
): UseQueryResult<Data> {
  const query = useQuery({ queryKey, queryFn, enabled: moment !== undefined });
  const { refetch, isFetching } = query;
  const seen = useRef(moment);
  useEffect(() => {
    seen.current ??= moment;
    // A reply that is on its way may be from before the change, so it is waited for and then renewed.
    if (isFetching || moment === undefined || seen.current === moment) return;
    seen.current = moment;
    void refetch({ cancelRefetch: false });
  }, [moment, isFetching, refetch]);
  return query;
}
