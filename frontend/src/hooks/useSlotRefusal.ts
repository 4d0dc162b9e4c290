import { isLive as isLoopLive } from "@/api/evolve";
import { isLive } from "@/api/experiments";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { useBackend } from "./useBackend";
import { useExperiments } from "./useExperiments";
import { useLoopRuns } from "./useLoopRuns";

const SLOT_BUSY = { reason: "slot_busy", message: "A run is training, and only one may: stop it first." };

/** Why nothing can take the one training slot now, if nothing can. */
export function useSlotRefusal(): string | undefined {
  const t = useMessages();
  const explain = useExplain();
  const { down, stages } = useBackend();
  const holders = [
    stages.data?.some(({ probe }) => probe.effective_training),
    useLoopRuns().data?.some(isLoopLive),
    useExperiments().data?.some(isLive),
  ];
  if (down) return t.backend.down;
  return holders.some(Boolean) ? explain(SLOT_BUSY) : undefined;
}
