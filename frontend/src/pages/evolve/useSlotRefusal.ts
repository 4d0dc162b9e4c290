import { isLive } from "@/api/evolve";
import { useBackend } from "@/hooks/useBackend";
import { useLoopRuns } from "@/hooks/useLoopRuns";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";

const SLOT_BUSY = { reason: "slot_busy", message: "A run is training, and only one may: stop it first." };

/** Why no run of the RL Loop can start now, if none can. */
export function useSlotRefusal(): string | undefined {
  const t = useMessages();
  const explain = useExplain();
  const { down, stages } = useBackend();
  const runs = useLoopRuns();
  if (down) return t.backend.down;
  const busy = stages.data?.some(({ probe }) => probe.effective_training) || runs.data?.some(isLive);
  return busy ? explain(SLOT_BUSY) : undefined;
}
