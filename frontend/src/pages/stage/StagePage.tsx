import { useParams } from "react-router";
import type { StageDetail } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Progress } from "@/components/training/Progress";
import { ChangedPlugIns } from "@/components/training/RunNotes";
import { useStage } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";
import { NotFoundPage } from "@/pages/NotFoundPage";
import { Controls } from "./Controls";
import { EvalRollouts } from "./EvalRollouts";
import { Guidance } from "./Guidance";
import { QuickerWay } from "./QuickerWay";
import { StartCard } from "./StartCard";
import { StatusCards } from "./StatusCards";
import { type StartForm, useStartForm } from "./useStartForm";
import "./stage.css";

function Sections({ stage, form }: { stage: StageDetail; form: StartForm }) {
  // Until the second phase begins, only the form knows what will train in it.
  const algorithm = form.action && form.phase === "ppo" ? form.label : stage.algorithm;
  return (
    <>
      <Guidance stage={stage} starts={form.label} />
      <ChangedPlugIns names={stage.phases[stage.current_phase ?? "bc"].changed_plug_ins} />
      <QuickerWay stage={stage} />
      <StartCard stage={stage} form={form} />
      <StatusCards stage={{ ...stage, algorithm }} />
      <Progress stage={stage} />
      <EvalRollouts stage={stage} />
    </>
  );
}

function StageView({ stageId }: { stageId: number }) {
  const t = useMessages();
  const query = useStage(stageId);
  const form = useStartForm(query.data);
  return (
    <>
      <PageHeader title={`Stage ${stageId}`} trail={[{ name: t.nav.stages, to: "/" }]}>
        {query.data && <Controls stage={query.data} form={form} />}
      </PageHeader>
      <Loaded query={query}>{(stage) => <Sections stage={stage} form={form} />}</Loaded>
    </>
  );
}

export function StagePage() {
  const stageId = parseWhole(useParams().id);
  return stageId === null ? <NotFoundPage /> : <StageView key={stageId} stageId={stageId} />;
}
