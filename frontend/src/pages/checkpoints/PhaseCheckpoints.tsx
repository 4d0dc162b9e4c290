import { Save } from "lucide-react";
import { useNavigate, useSearchParams } from "react-router";
import { checkpointsLink } from "@/api/links";
import type { Checkpoint, PhaseAddress } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { Untrained } from "@/components/training/Untrained";
import { useCheckpoints } from "@/hooks/queries";
import { usePhaseLabel } from "@/hooks/usePhaseLabel";
import { useMessages } from "@/i18n/language";
import { ManualRollouts } from "./ManualRollouts";
import { Shelf } from "./Shelf";

function Shelves({ address, checkpoints }: { address: PhaseAddress; checkpoints: Checkpoint[] }) {
  const t = useMessages().checkpoints;
  const navigate = useNavigate();
  const [query] = useSearchParams();
  const phaseLabel = usePhaseLabel(address);
  const fallback = checkpoints.find(({ type }) => type === "best") ?? checkpoints[0];
  if (!fallback) return <Untrained address={address} icon={Save} title={t.none} detail={t.noneHelp} />;
  const id = query.get("checkpoint") || fallback.id;
  const pick = (picked: string) => navigate(checkpointsLink(address, picked), { replace: true });
  return (
    <div className="checkpoints">
      <div className="stack">
        <Shelf type="best" {...{ checkpoints, phaseLabel }} picked={id} onPick={pick} />
        <Shelf type="latest" {...{ checkpoints, phaseLabel }} picked={id} onPick={pick} />
      </div>
      <ManualRollouts
        key={id}
        address={address}
        id={id}
        copies={checkpoints.filter((one) => one.id === id)}
        onUse={() => pick(id)}
      />
    </div>
  );
}

export function PhaseCheckpoints({ address }: { address: PhaseAddress }) {
  const query = useCheckpoints(address);
  return (
    <Loaded query={query}>{(checkpoints) => <Shelves address={address} checkpoints={checkpoints} />}</Loaded>
  );
}
