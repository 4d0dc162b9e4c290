import { phaseLabel } from "@/api/stageFacts";
import { type Phase, PHASES } from "@/api/types";
import { Segmented } from "@/components/ui/Segmented";

interface PhaseSwitchProps {
  /** The second phase's name. */
  algorithm: string;
  value: Phase;
  onChange: (phase: Phase) => void;
}

export function PhaseSwitch({ algorithm, ...props }: PhaseSwitchProps) {
  return (
    <Segmented
      label="Phase"
      options={PHASES}
      nameOf={(phase) => phaseLabel({ algorithm }, phase)}
      {...props}
    />
  );
}
