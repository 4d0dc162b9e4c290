import type { UseQueryResult } from "@tanstack/react-query";
import { trialIn } from "@/api/phases";
import type { PhaseAddress } from "@/api/types";
import { useBackend } from "./useBackend";
import { useExperimentMoment } from "./useExperiments";
import { useRenewed } from "./useRenewed";

/** The phase's stage, from the polled list. A trial's phase has none, even if a stage has its board. */
export function useListedStage({ stage_id, trial }: PhaseAddress) {
  const { stages } = useBackend();
  return trial ? undefined : stages.data?.find((stage) => stage.stage_id === stage_id);
}

/** Reads something costly about a phase, and again only when a polled list shows that it may have moved. */
export function useFollowed<Data>(
  name: string,
  address: PhaseAddress,
  read: (address: PhaseAddress) => Promise<Data>,
): UseQueryResult<Data> {
  const stage = useListedStage(address);
  const ofTrial = useExperimentMoment(trialIn(address.trial)?.number);
  const ofStage = [stage?.[`${address.phase}_episode`], stage?.updated_at_ms, stage?.last_activity_at_ms];
  return useRenewed([name, address], () => read(address), address.trial ? ofTrial : ofStage.join());
}
