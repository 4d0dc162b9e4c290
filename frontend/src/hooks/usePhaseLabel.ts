import { skipToken, useQuery } from "@tanstack/react-query";
import { fetchRun } from "@/api/history";
import type { PhaseAddress } from "@/api/types";
import { useListedStage } from "./useFollowed";

/** BC, PPO or a plug-in's name. It is empty until that is known, so that a DQN is never called PPO. */
export function usePhaseLabel(address: PhaseAddress): string {
  const { stage_id, phase, trial } = address;
  const stage = useListedStage(address);
  const run = useQuery({
    queryKey: ["run", { stage_id, phase, trial }],
    queryFn: trial && phase === "ppo" ? () => fetchRun(address) : skipToken,
  });
  return phase === "bc" ? "BC" : ((stage ?? run.data)?.algorithm ?? "");
}
