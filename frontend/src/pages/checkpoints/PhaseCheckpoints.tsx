import { Save } from "lucide-react";
import { useNavigate, useSearchParams } from "react-router";
import { checkpointsLink, stageLink } from "@/api/links";
import type { Checkpoint, PhaseAddress } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { LinkButton } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { useCheckpoints } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { ManualRollouts } from "./ManualRollouts";
import { Shelf } from "./Shelf";

function NoCheckpoints({ stageId }: { stageId: number }) {
  const t = useMessages();
  return (
    <div className="card">
      <Placeholder icon={Save} title={t.checkpoints.none} detail={t.checkpoints.noneHelp}>
        <LinkButton to={stageLink(stageId)}>{t.next.open(stageId)}</LinkButton>
      </Placeholder>
    </div>
  );
}

function Shelves({ address, checkpoints }: { address: PhaseAddress; checkpoints: Checkpoint[] }) {
  const navigate = useNavigate();
  const [query] = useSearchParams();
  const fallback = checkpoints.find(({ type }) => type === "best") ?? checkpoints[0];
  if (!fallback) return <NoCheckpoints stageId={address.stage_id} />;
  const id = query.get("checkpoint") || fallback.id;
  const pick = (picked: string) =>
    navigate(checkpointsLink(address.stage_id, address.phase, picked), { replace: true });
  return (
    <div className="checkpoints">
      <div className="stack">
        <Shelf type="best" checkpoints={checkpoints} picked={id} onPick={pick} />
        <Shelf type="latest" checkpoints={checkpoints} picked={id} onPick={pick} />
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
