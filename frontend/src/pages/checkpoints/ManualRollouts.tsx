import type { Checkpoint, PhaseAddress } from "@/api/types";
import { Loaded, RetryButton } from "@/components/layout/Loaded";
import { Card } from "@/components/ui/Card";
import { JobMeter } from "@/components/ui/JobMeter";
import { Notice } from "@/components/ui/Notice";
import { useManualRollouts } from "@/hooks/queries";
import { useBackend } from "@/hooks/useBackend";
import { type ManualJob, useManualJob } from "./useManualJob";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { GenerateControl } from "./GenerateControl";
import { Keep } from "./Keep";
import { ManualList } from "./ManualList";

interface ManualRolloutsProps {
  address: PhaseAddress;
  id: string;
  /** The checkpoint's entries: as best, as latest, both, or none once it has been trimmed. */
  copies: Checkpoint[];
  /** Pins the choice, which otherwise follows the best checkpoint as training moves it. */
  onUse: () => void;
}

function JobState({ job: { working, current, failure, start } }: { job: ManualJob }) {
  const t = useMessages().checkpoints;
  const explain = useExplain();
  if (working) return <JobMeter job={current} doing={t.generating} />;
  return (
    failure && (
      <Notice tone="danger" title={t.generateFailed} action={<RetryButton onRetry={start} />}>
        {explain(failure)}
      </Notice>
    )
  );
}

function fileProblem(copies: Checkpoint[]): "trimmed" | "unavailable" | null {
  if (copies.length === 0) return "trimmed";
  return copies.some(({ available }) => available) ? null : "unavailable";
}

export function ManualRollouts({ address, id, copies, onUse }: ManualRolloutsProps) {
  const t = useMessages();
  const { down } = useBackend();
  const query = useManualRollouts(address, id);
  const job = useManualJob(address, id, copies[0]?.active_job_id ?? null);
  const problem = fileProblem(copies);
  const refusal = down ? t.backend.down : problem ? t.checkpoints[problem] : undefined;
  const overwrites = Boolean(query.data?.length) || Boolean(copies[0]?.has_manual_rollouts);
  const control = (
    <GenerateControl id={id} job={job} overwrites={overwrites} refusal={refusal} onUse={onUse} />
  );
  return (
    <div className="stack">
      <Keep address={address} id={id} refusal={refusal} onUse={onUse} />
      <Card title={`${t.checkpoints.manual} · ${id}`} aside={control} flush>
        <div className="stack inset">
          {problem && <Notice tone="amber" title={t.checkpoints[problem]} />}
          <JobState job={job} />
        </div>
        <Loaded query={query}>{(rollouts) => <ManualList rollouts={rollouts} />}</Loaded>
      </Card>
    </div>
  );
}
