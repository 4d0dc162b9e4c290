import { Layers } from "lucide-react";
import { Navigate, useNavigate, useSearchParams } from "react-router";
import { checkpointsLink, readPhase } from "@/api/links";
import { currentStage } from "@/api/stageFacts";
import { type PhaseAddress, PHASES, type Stage } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Placeholder } from "@/components/ui/Placeholder";
import { Segmented } from "@/components/ui/Segmented";
import { Select } from "@/components/ui/Select";
import { useBackend } from "@/hooks/useBackend";
import { useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";
import { PhaseCheckpoints } from "./PhaseCheckpoints";
import "./checkpoints.css";

function Picker({ stages, address }: { stages: Stage[]; address: PhaseAddress }) {
  const navigate = useNavigate();
  const ids = [...new Set([...stages.map(({ stage_id }) => stage_id), address.stage_id])];
  const phaseOf = (id: number) => stages.find(({ stage_id }) => stage_id === id)?.current_phase ?? "bc";
  return (
    <div className="row">
      <Select
        label="Stage"
        options={ids}
        value={address.stage_id}
        onChange={(id) => navigate(checkpointsLink(id, phaseOf(id)))}
      />
      <Segmented
        label="Phase"
        options={PHASES}
        value={address.phase}
        onChange={(phase) => navigate(checkpointsLink(address.stage_id, phase))}
        nameOf={(phase) => phase.toUpperCase()}
      />
    </div>
  );
}

/** Writes the defaults into the address, so that the page does not move when training does. */
function ToDefaults({ stages, stageId }: { stages: Stage[]; stageId: number | null }) {
  const t = useMessages();
  const [query] = useSearchParams();
  const stage = stages.find(({ stage_id }) => stage_id === stageId) ?? currentStage(stages);
  if (!stage) return <Placeholder icon={Layers} title={t.stages.empty} />;
  return (
    <Navigate replace to={checkpointsLink(stage.stage_id, readPhase(query) ?? stage.current_phase ?? "bc")} />
  );
}

export function CheckpointsPage() {
  const t = useMessages();
  const { stages } = useBackend();
  const [query] = useSearchParams();
  const [stage_id, phase] = [parseWhole(query.get("stage_id")), readPhase(query)];
  const address = stage_id !== null && phase ? { stage_id, phase } : null;
  return (
    <>
      <PageHeader title={t.nav.checkpoints} subtitle={t.checkpoints.subtitle}>
        {address && <Picker stages={stages.data ?? []} address={address} />}
      </PageHeader>
      {address ? (
        <PhaseCheckpoints key={`${stage_id}/${phase}`} address={address} />
      ) : (
        <Loaded query={stages}>{(data) => <ToDefaults stages={data} stageId={stage_id} />}</Loaded>
      )}
    </>
  );
}
