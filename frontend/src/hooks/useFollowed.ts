import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { PhaseAddress } from "@/api/types";
import { useBackend } from "./useBackend";

/** Reads something costly about a phase, and again only when the stage list shows that the phase has moved. */
export function useFollowed<Data>(
  name: string,
  address: PhaseAddress,
  read: (address: PhaseAddress) => Promise<Data>,
): UseQueryResult<Data> {
  const stage = useBackend().stages.data?.find(({ stage_id }) => stage_id === address.stage_id);
  const moment = [
    stage?.[`${address.phase}_episode`],
    stage?.updated_at_ms,
    stage?.last_activity_at_ms,
  ].join();
  const query = useQuery({ queryKey: [name, address], queryFn: () => read(address) });
  const { refetch, isFetching } = query;
  const seen = useRef(moment);
  useEffect(() => {
    // A reply that is on its way may be from before the move, so it is waited for and then renewed.
    if (isFetching || seen.current === moment) return;
    seen.current = moment;
    void refetch();
  }, [moment, isFetching, refetch]);
  return query;
}
