import { useQuery } from "@tanstack/react-query";
import { fetchCheckpoints } from "@/api/checkpoints";
import { fetchManualRollouts, fetchRollout } from "@/api/rollouts";
import { fetchLog, fetchRecipes, fetchStage } from "@/api/stages";
import type { PhaseAddress, RolloutAddress } from "@/api/types";
import { openReplay } from "@/game/replay";
import { usePolled } from "./usePolled";

export function useStage(stageId: number) {
  return usePolled(["stage", stageId], () => fetchStage(stageId));
}

export function useCheckpoints(address: PhaseAddress) {
  return usePolled(["checkpoints", address], () => fetchCheckpoints(address));
}

export function useManualRollouts(address: PhaseAddress, checkpointId: string) {
  return usePolled(["manual", address, checkpointId], () => fetchManualRollouts(address, checkpointId));
}

export function useRecipes() {
  return useQuery({ queryKey: ["recipes"], queryFn: fetchRecipes });
}

/** Read again whenever `moment` changes. */
export function useLog(address: PhaseAddress, moment: number) {
  return useQuery({ queryKey: ["log", address, moment], queryFn: () => fetchLog(address) });
}

export async function loadGame(address: RolloutAddress, preview: boolean) {
  const rollout = await fetchRollout(address, preview);
  return { address, meta: rollout.meta, summary: rollout.summary, replay: openReplay(rollout) };
}

export type Game = Awaited<ReturnType<typeof loadGame>>;

/** Read once for each visit, and dropped on leaving: an id names another game after an overwrite or a reset. */
export function useGame(address: RolloutAddress) {
  return useQuery({
    queryKey: ["game", address],
    queryFn: () => loadGame(address, false),
    structuralSharing: false,
    gcTime: 0,
  });
}
