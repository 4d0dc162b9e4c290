import { skipToken, useQuery } from "@tanstack/react-query";
import { fetchCheckpoints } from "@/api/checkpoints";
import { fetchRun } from "@/api/history";
import { fetchRecipes } from "@/api/recipes";
import { fetchManualRollouts, fetchRollout } from "@/api/rollouts";
import { fetchSettings } from "@/api/settings";
import { fetchLog, fetchStage } from "@/api/stages";
import type { PhaseAddress, Rollout, RolloutAddress } from "@/api/types";
import { openReplay } from "@/game/replay";
import { usePolled } from "./usePolled";

export function useStage(stageId: number) {
  return usePolled(["stage", stageId], () => fetchStage(stageId));
}

/** A reset gives a stage's phase another run, so that is polled. A trial's phase keeps its own. */
export function useRunId(address: PhaseAddress) {
  const { stage_id, phase, trial } = address;
  const stage = usePolled(["stage", trial ?? stage_id], trial ? skipToken : () => fetchStage(stage_id));
  const run = useQuery({ queryKey: ["run", address], queryFn: trial ? () => fetchRun(address) : skipToken });
  return trial ? run.data?.run_id : stage.data?.phases[phase].run_id;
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

export function useSettings() {
  return useQuery({ queryKey: ["settings"], queryFn: fetchSettings, staleTime: Infinity });
}

/** Read again whenever `moment` changes. */
export function useLog(address: PhaseAddress, moment: number) {
  return useQuery({ queryKey: ["log", address, moment], queryFn: () => fetchLog(address) });
}

export function openGame(rollout: Rollout) {
  return { meta: rollout.meta, summary: rollout.summary, replay: openReplay(rollout) };
}

export type Game = ReturnType<typeof openGame>;

/** Read once for each visit, and dropped on leaving: an id names another game after an overwrite or a reset. */
export function useOpenedGame(key: readonly unknown[], read: () => Promise<Rollout>) {
  return useQuery({
    queryKey: ["game", ...key],
    queryFn: async () => openGame(await read()),
    structuralSharing: false,
    gcTime: 0,
  });
}

export function useGame(address: RolloutAddress) {
  return useOpenedGame([address], () => fetchRollout(address, false));
}
