import { type Phase, PHASES } from "@/api/types";
import { Segmented } from "@/components/ui/Segmented";

export function PhaseSwitch(props: { value: Phase; onChange: (phase: Phase) => void }) {
  return <Segmented label="Phase" options={PHASES} nameOf={(phase) => phase.toUpperCase()} {...props} />;
}
