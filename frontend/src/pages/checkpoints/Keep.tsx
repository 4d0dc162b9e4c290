import { Pin } from "lucide-react";
import { Link } from "react-router";
import { PINS_LINK } from "@/api/links";
import { checkpointName, TEACHER } from "@/api/policies";
import type { PhaseAddress } from "@/api/types";
import { CompareLink } from "@/components/policies/CompareLink";
import { PinButton } from "@/components/policies/PinButton";
import { Badge } from "@/components/ui/Badge";
import { usePins } from "@/hooks/usePolicies";
import { useRunId } from "@/hooks/queries";

interface KeepProps {
  address: PhaseAddress;
  id: string;
  /** Why the checkpoint's file cannot be used. */
  refusal: string | undefined;
  onUse: () => void;
}

/** The chosen checkpoint as a policy: its name, its pins, and the ways to keep and compare it. */
export function Keep({ address, id, refusal, onUse }: KeepProps) {
  const name = checkpointName(address, id);
  const run = useRunId(address);
  const pins = usePins().data?.filter((pin) => pin.run_id === run && pin.checkpoint_id === id);
  return (
    <div className="card keep row spread">
      <div className="row">
        <strong className="mono breaking">{name}</strong>
        {pins?.map((pin) => (
          <Link key={pin.name} to={PINS_LINK}>
            <Badge tone="accent" icon={Pin}>
              {pin.name}
            </Badge>
          </Link>
        ))}
      </div>
      <div className="row">
        <PinButton policy={name} refusal={refusal} onUse={onUse} />
        {!refusal && <CompareLink policies={[name, TEACHER]} />}
      </div>
    </div>
  );
}
