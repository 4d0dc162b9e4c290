import { Dices } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import type { ManualJob } from "./useManualJob";
import { useMessages } from "@/i18n/language";

interface GenerateProps {
  id: string;
  job: ManualJob;
  overwrites: boolean;
  refusal: string | undefined;
  onUse: () => void;
}

function OverwriteDialog({ id, job, onClose }: Pick<GenerateProps, "id" | "job"> & { onClose: () => void }) {
  const t = useMessages().checkpoints;
  const confirm = () => {
    job.start();
    onClose();
  };
  return (
    <Dialog
      title={t.overwriteTitle}
      description={t.overwriteHelp(id)}
      confirm={{ label: t.overwrite, danger: true }}
      onConfirm={confirm}
      onClose={onClose}
    />
  );
}

export function GenerateControl({ id, job, overwrites, refusal, onUse }: GenerateProps) {
  const t = useMessages().checkpoints;
  const [asking, setAsking] = useState(false);
  const press = () => {
    onUse();
    if (overwrites) setAsking(true);
    else job.start();
  };
  return (
    <>
      <Button tone="primary" icon={Dices} busy={job.working} refusal={refusal} onClick={press}>
        {t.generate}
      </Button>
      {asking && <OverwriteDialog id={id} job={job} onClose={() => setAsking(false)} />}
    </>
  );
}
