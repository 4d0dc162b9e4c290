import { checkpointsLink } from "@/api/links";
import { PhasePage } from "@/components/training/PhasePage";
import { useMessages } from "@/i18n/language";
import { PhaseCheckpoints } from "./PhaseCheckpoints";
import "./checkpoints.css";

export function CheckpointsPage() {
  const t = useMessages();
  return (
    <PhasePage title={t.nav.checkpoints} subtitle={t.checkpoints.subtitle} linkTo={checkpointsLink}>
      {(address) => <PhaseCheckpoints address={address} />}
    </PhasePage>
  );
}
