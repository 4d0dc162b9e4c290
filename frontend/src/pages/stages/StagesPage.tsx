import { Layers, Plus } from "lucide-react";
import { useState } from "react";
import { currentStage } from "@/api/stageFacts";
import type { Stage } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Progress } from "@/components/training/Progress";
import { Button } from "@/components/ui/Button";
import { Placeholder } from "@/components/ui/Placeholder";
import { useStage } from "@/hooks/queries";
import { useBackend } from "@/hooks/useBackend";
import { useMessages } from "@/i18n/language";
import { AddStageDialog } from "./AddStageDialog";
import { PretrainedCard } from "./PretrainedCard";
import { StageTable } from "./StageTable";
import { Welcome } from "./Welcome";
import "./stages.css";

function Latest({ stageId }: { stageId: number }) {
  const t = useMessages();
  const { data: stage } = useStage(stageId);
  if (!stage) return null;
  return (
    <>
      <h2 className="section-title">{t.stages.latest(stageId)}</h2>
      <Progress stage={stage} />
    </>
  );
}

function Overview({ stages }: { stages: Stage[] }) {
  const t = useMessages();
  const current = currentStage(stages);
  const untrained = current?.current_phase === null;
  return (
    <>
      {untrained && (
        <div className="opening">
          <Welcome stageId={current.stage_id} />
          <PretrainedCard />
        </div>
      )}
      <div className="card">
        {current ? <StageTable stages={stages} /> : <Placeholder icon={Layers} title={t.stages.empty} />}
      </div>
      {current?.current_phase && <Latest key={current.stage_id} stageId={current.stage_id} />}
      {!untrained && <PretrainedCard />}
    </>
  );
}

export function StagesPage() {
  const t = useMessages();
  const { stages, down } = useBackend();
  const [adding, setAdding] = useState(false);
  return (
    <>
      <PageHeader title={t.nav.stages} subtitle={t.stages.subtitle}>
        <Button icon={Plus} refusal={down ? t.backend.down : undefined} onClick={() => setAdding(true)}>
          {t.stages.add}
        </Button>
      </PageHeader>
      <Loaded query={stages}>{(data) => <Overview stages={data} />}</Loaded>
      {adding && <AddStageDialog onClose={() => setAdding(false)} />}
    </>
  );
}
